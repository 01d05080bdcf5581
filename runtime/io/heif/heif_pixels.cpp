#include "heif/heif_pixels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "converted_rows.h"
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
    const uint8_t* samples;
    int row_bytes;
    int width;
    int height;
    int bits;
    bool has_limited_range;
};

std::vector<Plane> planes_of(const HeifImage& decoded, bool has_limited_range) {
    std::vector<heif_channel> channels = is_grey(decoded)
                                             ? std::vector{heif_channel_Y}
                                             : std::vector{heif_channel_R, heif_channel_G, heif_channel_B};
    if (heif().heif_image_has_channel(decoded.get(), heif_channel_Alpha) != 0) {
        channels.push_back(heif_channel_Alpha);
    }
    std::vector<Plane> planes;
    for (const heif_channel channel : channels) {
        Plane& plane = planes.emplace_back();
        plane.samples = heif().heif_image_get_plane_readonly(decoded.get(), channel, &plane.row_bytes);
        plane.width = heif().heif_image_get_width(decoded.get(), channel);
        plane.height = heif().heif_image_get_height(decoded.get(), channel);
        plane.bits = heif().heif_image_get_bits_per_pixel_range(decoded.get(), channel);
        plane.has_limited_range = has_limited_range && channel == heif_channel_Y;
        if (plane.samples == nullptr || plane.bits < 8 || plane.bits > 16 || plane.width != planes[0].width ||
            plane.height != planes[0].height) {
            throw Error(ErrorCode::file_format, "the file is damaged (its channels do not fit together)");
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

template <class Stored, class T>
void spread_row(const Stored* from, const T* levels, int width, int channels, T* to) {
    for (std::ptrdiff_t x = 0; x < width; ++x) {
        to[x * channels] = levels[from[x]];
    }
}

template <class T>
Image<T> interleaved(const std::vector<Plane>& planes, bool is_premultiplied, int threads) {
    const auto channels = static_cast<int>(planes.size());
    std::vector<std::vector<T>> levels(channels);
    std::transform(planes.begin(), planes.end(), levels.begin(), levels_of<T>);
    Image<T> image(planes[0].width, planes[0].height, channels, Device(), uninitialized);
    parallel_for(image.height(), threads, [&](int y) {
        for (int c = 0; c < channels; ++c) {
            const uint8_t* row = planes[c].samples + std::ptrdiff_t{y} * planes[c].row_bytes;
            T* const to = &image(0, y) + c;
            if (planes[c].bits == 8) {
                spread_row(row, levels[c].data(), image.width(), channels, to);
            } else {
                spread_row(reinterpret_cast<const uint16_t*>(row), levels[c].data(), image.width(), channels,
                           to);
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

decltype(Photo::pixels) pixels_of(const HeifImage& decoded, PlaneCoding coding, int threads) {
    const std::vector<Plane> planes = planes_of(decoded, coding.has_limited_range);
    if (planes[0].bits == 8) {
        return interleaved<uint8_t>(planes, coding.is_premultiplied, threads);
    }
    return interleaved<uint16_t>(planes, coding.is_premultiplied, threads);
}

}  // namespace bromide::io
