#include "outgoing_photo.h"

#include <bromide/convert.h>

#include "exif.h"
#include "orientation.h"
#include "text.h"
#include "xmp.h"

namespace bromide::io {

void check_options(const SaveOptions& options) {
    if (options.quality < 1 || options.quality > 100) {
        throw Error(ErrorCode::invalid_argument,
                    "the quality must be 1 to 100, not " + std::to_string(options.quality));
    }
}

ConstPixelView on_host(ConstPixelView pixels, PixelBuffer& copy) {
    if (pixels.device().backend() == Backend::host) {
        return pixels;
    }
    copy = PixelBuffer(pixels.width(), pixels.height(), pixels.format());
    convert(pixels, copy);
    return copy;
}

void remove_outdated_metadata(Metadata& metadata, Warnings& warnings) {
    remove_exif_thumbnail(metadata.exif);
    remove_xmp_attachments(metadata, warnings);
    if (!metadata.not_kept.empty()) {
        warnings.push_back("attached data was dropped: " + plain_text(listed(metadata.not_kept, "and")));
    }
}

OutgoingPhoto::OutgoingPhoto(ConstPixelView pixels, Metadata given, const SaveOptions& save_options)
    : metadata(std::move(given)), options(save_options) {
    if (const int colours = pixels.format().colour_count(); colours != 1 && colours != 3) {
        throw Error(ErrorCode::invalid_argument,
                    "cannot save " + std::to_string(colours) +
                        " channels of colour, only 1 or 3, with or without alpha");
    }
    pixels_ = on_host(pixels, copy_on_host_);
    remove_outdated_metadata(metadata, warnings);
    if (metadata.is_on_map || metadata.nodata) {
        warnings.emplace_back(
            !metadata.nodata ? "only a TIFF can hold its place on the map, so that was dropped"
            : !metadata.is_on_map
                ? "only a TIFF can hold its nodata value, so that was dropped"
                : "only a TIFF can hold its place on the map and its nodata value, so they were dropped");
    }
}

bool OutgoingPhoto::has_alpha() const {
    const AlphaKind alpha = pixels_.format().alpha;
    return alpha == AlphaKind::straight || alpha == AlphaKind::premultiplied;
}

PixelFormat OutgoingPhoto::plain_format(SampleType type, bool keep_alpha) const {
    return {type, is_grey() ? Channels::grey : Channels::rgb,
            keep_alpha && has_alpha() ? AlphaKind::straight : AlphaKind::none};
}

void OutgoingPhoto::turn_upright() {
    if (const Orientation orientation = metadata.orientation(); orientation != Orientation::upright) {
        pixels_ = seen_upright(pixels_, orientation);
        mark_upright(metadata);
    }
}

}  // namespace bromide::io
