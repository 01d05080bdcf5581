#include "heif/heif_pixels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "converted_rows.h"
#include "orientation.h"
#include "parallel.h"

namespace bromide::io {
namespace {

/// libheif prefers dav1d, which prints its complaints about a damaged file and starts a thread for each core.
/// libaom does neither.
const char* quiet_av1_decoder() {
    std::array<const heif_decoder_descriptor*, 8> decoders{};
    const int count =
        heif().heif_get_decoder_descriptors(heif_compression_AV1, decoders.data(), decoders.size());
    for (int i = 0; i < count; ++i) {
        const char* name = heif().heif_decoder_descriptor_get_id_name(decoders[i]);
        if (name != nullptr && name == std::string_view("aom")) {
            return name;
        }
    }
    return nullptr;
}

HeifImage decode_as(const HeifHandle& picture, bool is_av1, heif_colorspace space, heif_chroma chroma) {
    const HeifOwner<heif_decoding_options> options(heif().heif_decoding_options_alloc(),
                                                   heif().heif_decoding_options_free);
    options->decoder_id = is_av1 ? quiet_av1_decoder() : nullptr;
    heif_image* decoded = nullptr;
    check_heif(heif().heif_decode_image(picture.get(), &decoded, space, chroma, options.get()));
    return {decoded, heif().heif_image_release};
}

bool is_grey(const HeifImage& decoded) {
    return heif().heif_image_get_chroma_format(decoded.get()) == heif_chroma_monochrome;
}

struct Plane {
    ConstPixelView upright;
    int bits;
    bool has_limited_range;
};

/// The first pixel and the count of pixels that a crop leaves along one axis.
std::pair<int, int> cropped_span(int whole, double size, double offset) {
    const double start = std::floor(offset + (whole - size) / 2);
    const double first = std::max(start, 0.0);
    const double end = std::min<double>(start + std::round(size), whole);
    if (first >= end) {
        throw Error(ErrorCode::file_format, "the file is damaged (its crop leaves no pixels)");
    }
    return {static_cast<int>(first), static_cast<int>(end - first)};
}

ConstPixelView cropped(ConstPixelView view, const HeifCrop& crop) {
    const auto [left, width] = cropped_span(view.width(), crop.width, crop.x_offset);
    const auto [top, height] = cropped_span(view.height(), crop.height, crop.y_offset);
    return view.region({left, top, width, height});
}

Plane plane_of(const HeifImage& decoded, heif_channel channel, const PlaneCoding& coding) {
    int row_bytes = 0;
    const uint8_t* samples = heif().heif_image_get_plane_readonly(decoded.get(), channel, &row_bytes);
    const int bits = heif().heif_image_get_bits_per_pixel_range(decoded.get(), channel);
    if (samples == nullptr || bits < 8 || bits > 16) {
        throw Error(ErrorCode::file_format, "only samples of 8 to 16 bits are supported");
    }
    const PixelFormat format{bits == 8 ? SampleType::uint8 : SampleType::uint16, Channels::grey};
    ConstPixelView view(samples, heif().heif_image_get_width(decoded.get(), channel),
                        heif().heif_image_get_height(decoded.get(), channel), format,
                        Strides::interleaved(format, row_bytes));
    for (const HeifTransform& transform : coding.transforms) {
        const auto* crop = std::get_if<HeifCrop>(&transform);
        view = crop != nullptr ? cropped(view, *crop) : seen_upright(view, std::get<Orientation>(transform));
    }
    return {view, bits, coding.has_limited_range && channel == heif_channel_Y};
}

std::vector<Plane> planes_of(const HeifImage& decoded, const PlaneCoding& coding) {
    std::vector<heif_channel> channels = is_grey(decoded)
                                             ? std::vector{heif_channel_Y}
                                             : std::vector{heif_channel_R, heif_channel_G, heif_channel_B};
    if (heif().heif_image_has_channel(decoded.get(), heif_channel_Alpha) != 0) {
        channels.push_back(heif_channel_Alpha);
    }
    std::vector<Plane> planes;
    for (const heif_channel channel : channels) {
        const ConstPixelView added = planes.emplace_back(plane_of(decoded, channel, coding)).upright;
        if (added.width() != planes[0].upright.width() || added.height() != planes[0].upright.height()) {
            throw Error(ErrorCode::file_format, "the file is damaged (its channels differ in size)");
        }
    }
    return planes;
}

/// The sample for every value that the plane's storage can hold.
template <class T>
std::vector<T> levels_of(const Plane& plane) {
    const int black = plane.has_limited_range ? 16 << (plane.bits - 8) : 0;
    const int white = plane.has_limited_range ? 235 << (plane.bits - 8) : (1 << plane.bits) - 1;
    constexpr T most = std::numeric_limits<T>::max();
    std::vector<T> levels(plane.bits == 8 ? 256 : 65536, most);
    for (int value = 0; value < white; ++value) {
        levels[value] =
            static_cast<T>(std::lround(std::max(value - black, 0) * double{most} / (white - black)));
    }
    return levels;
}

/// Fills one channel of the image, within the tile.
template <class Stored, class T>
void copy_tile(ConstPixelView plane, const T* levels, const Box& tile, int channel, Image<T>& image) {
    const std::ptrdiff_t from_step = plane.strides().pixel / std::ptrdiff_t{sizeof(Stored)};
    const std::ptrdiff_t to_step = image.channels();
    const int width = tile.width;
    for (int y = tile.y; y < tile.y + tile.height; ++y) {
        const auto* from = static_cast<const Stored*>(plane.address(tile.x, y));
        T* const to = &image(tile.x, y) + channel;
        for (int x = 0; x < width; ++x) {
            to[x * to_step] = levels[from[x * from_step]];
        }
    }
}

template <class T>
Image<T> interleaved(const std::vector<Plane>& planes, bool is_premultiplied, int threads) {
    const int width = planes[0].upright.width();
    const int height = planes[0].upright.height();
    const auto channels = static_cast<int>(planes.size());
    std::vector<std::vector<T>> levels(channels);
    std::transform(planes.begin(), planes.end(), levels.begin(), levels_of<T>);
    Image<T> image(width, height, channels, Device(), uninitialized);
    constexpr int side = 128;  // Square tiles keep a turned plane's columns in the cache.
    parallel_for((height - 1) / side + 1, threads, [&](int tile_row) {
        const int top = tile_row * side;
        for (int left = 0; left < width; left += side) {
            const Box tile{left, top, std::min(side, width - left), std::min(side, height - top)};
            for (int c = 0; c < channels; ++c) {
                const auto copy = planes[c].bits == 8 ? copy_tile<uint8_t, T> : copy_tile<uint16_t, T>;
                copy(planes[c].upright, levels[c].data(), tile, c, image);
            }
        }
    });
    if (is_premultiplied && channels % 2 == 0) {
        const PixelView straight = image;
        PixelFormat stored = straight.format();
        stored.alpha = AlphaKind::premultiplied;
        convert_on_threads({image.data(), image.width(), image.height(), stored, straight.strides()},
                           straight, threads);
    }
    return image;
}

}  // namespace

HeifImage decode_planes(const HeifHandle& picture, bool is_av1) {
    // Before version 1.17, only decoding tells whether a picture is grey. Version 1.15 then gives colour as
    // RGB unasked, so that only 1.16 decodes twice.
    heif_colorspace space = heif_colorspace_undefined;
    heif_chroma chroma = heif_chroma_undefined;
    if (heif().get_stored_colourspace != nullptr) {
        heif().get_stored_colourspace(picture.get(), &space, &chroma);
    }
    if (chroma == heif_chroma_undefined || chroma == heif_chroma_monochrome) {
        HeifImage decoded = decode_as(picture, is_av1, heif_colorspace_undefined, heif_chroma_undefined);
        if (is_grey(decoded) || heif().heif_image_has_channel(decoded.get(), heif_channel_R) != 0) {
            return decoded;
        }
    }
    return decode_as(picture, is_av1, heif_colorspace_RGB, heif_chroma_444);
}

decltype(Photo::pixels) pixels_of(const HeifImage& decoded, const PlaneCoding& coding, int threads) {
    const std::vector<Plane> planes = planes_of(decoded, coding);
    if (planes[0].bits == 8) {
        return interleaved<uint8_t>(planes, coding.is_premultiplied, threads);
    }
    return interleaved<uint16_t>(planes, coding.is_premultiplied, threads);
}

}  // namespace bromide::io
