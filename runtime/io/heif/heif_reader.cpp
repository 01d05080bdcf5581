// HEIC and AVIF are one container, HEIF, with pixels in HEVC or in AV1.

#include <algorithm>

#include "codecs.h"
#include "heif/heif_boxes.h"
#include "heif/heif_metadata.h"
#include "heif/heif_pixels.h"
#include "not_kept.h"

namespace bromide::io {
namespace {

using Context = HeifOwner<heif_context>;

HeifHandle primary_picture(const Context& context) {
    heif_image_handle* picture = nullptr;
    check_heif(heif().heif_context_get_primary_image_handle(context.get(), &picture));
    return {picture, heif().heif_image_handle_release};
}

void set_limits(const Context& context, const HeifHandle& picture, const LoadOptions& options) {
    // The whole stored picture is decoded, even if it is then cropped.
    const auto width = static_cast<uint32_t>(heif().heif_image_handle_get_ispe_width(picture.get()));
    const auto height = static_cast<uint32_t>(heif().heif_image_handle_get_ispe_height(picture.get()));
    check_pixel_limit(width, height, options);

    // A grid states its size again, and libheif takes memory by that. The margin is for padding and tiles.
    constexpr uint32_t margin = 1024;
    constexpr uint32_t longest_side = 1 << 20;
    const uint32_t side = std::min(std::max(width, height), longest_side) + margin;
    heif().heif_context_set_maximum_image_size_limit(context.get(), static_cast<int>(side));

    // These threads decode tiles while the caller's waits. With none, the caller's does the work.
    const int threads = options.threads > 0 ? options.threads : host_threads();
    heif().heif_context_set_max_decoding_threads(context.get(), threads > 1 ? threads : 0);
}

std::size_t further_pictures(const Context& context, const HeifBoxes& boxes) {
    heif_item_id primary = 0;
    check_heif(heif().heif_context_get_primary_image_ID(context.get(), &primary));
    std::vector<heif_item_id> items(heif().heif_context_get_number_of_top_level_images(context.get()));
    heif().heif_context_get_list_of_top_level_image_IDs(context.get(), items.data(),
                                                        static_cast<int>(items.size()));
    return std::count_if(items.begin(), items.end(),
                         [&](heif_item_id item) { return item != primary && boxes.parts.count(item) == 0; });
}

void note_other_contents(const Context& context, const HeifBoxes& boxes, Photo& photo) {
    if (boxes.has_sequence) {
        photo.warnings.emplace_back("only the first picture of the animation was read");
    }
    if (const std::size_t count = further_pictures(context, boxes); count > 0) {
        note_not_kept(count == 1 ? "a second picture" : std::to_string(count) + " further pictures",
                      photo.metadata);
    }
    if (boxes.has_gain_map) {
        note_not_kept("a gain map", photo.metadata);
    }
    if (boxes.has_video) {
        note_not_kept("an MP4 video", photo.metadata);
    }
    note_trailer(boxes.trailer, FurtherPictures::none, photo.metadata);
}

}  // namespace

Photo read_heif(ByteSource& source, const LoadOptions& options) {
    const HeifBoxes boxes = read_heif_boxes(source);
    if (boxes.has_sequence && !boxes.has_still_picture) {
        throw Error(ErrorCode::file_format, "the file is a sequence with no still picture");
    }
    const Context context(heif().heif_context_alloc(), heif().heif_context_free);
    check_heif(heif().heif_context_read_from_memory_without_copy(context.get(), boxes.for_libheif.data(),
                                                                 boxes.for_libheif.size(), nullptr));
    const HeifHandle picture = primary_picture(context);
    set_limits(context, picture, options);

    const HeifImage decoded = decode_planes(picture, boxes.is_avif);
    const std::optional<ColourCodes> codes = colour_codes_of(picture, decoded);
    const PlaneCoding coding{codes && !codes->full_range,
                             heif().heif_image_handle_is_premultiplied_alpha(picture.get()) != 0,
                             boxes.transforms};
    Photo photo;
    photo.pixels = pixels_of(decoded, coding, options.threads);
    check_pixel_limit(photo.width(), photo.height(), options);  // The coded pixels may belie the boxes.
    read_heif_metadata(picture, codes, photo);
    note_other_contents(context, boxes, photo);
    return photo;
}

}  // namespace bromide::io
