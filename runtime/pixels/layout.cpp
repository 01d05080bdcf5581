#include "pixels/layout.h"

#include <algorithm>

#include "checks.h"

namespace bromide::detail {

std::optional<RawView> as_view(const RawPixels& pixels) {
    const auto size = static_cast<std::ptrdiff_t>(sample_bytes(pixels.format.type));
    const int channels = pixels.format.channel_count();
    const std::ptrdiff_t row_samples = std::ptrdiff_t{pixels.width} * channels;
    const std::ptrdiff_t row_stride = pixels.height > 1 ? pixels.strides.row / size : row_samples;
    if ((channels > 1 && pixels.strides.channel != size) ||
        (pixels.width > 1 && pixels.strides.pixel != size * channels) || row_stride < row_samples) {
        return std::nullopt;
    }
    return RawView{pixels.device,
                   pixels.memory,
                   static_cast<std::size_t>(pixels.offset),
                   pixels.width,
                   pixels.height,
                   channels,
                   row_stride,
                   static_cast<std::size_t>(size),
                   pixels.ends_inside_word,
                   pixels.kernels_cannot_read};
}

RawPixels as_pixels(const RawView& view, const PixelFormat& format) {
    return {view.device,
            view.memory,
            static_cast<std::ptrdiff_t>(view.offset),
            view.width,
            view.height,
            format,
            Strides::interleaved(format, static_cast<std::ptrdiff_t>(view.stride_bytes())),
            view.ends_inside_word,
            view.kernels_cannot_read};
}

RawPixels slot_of(const RawPixels& pixels, int slot) {
    RawPixels one = pixels;
    one.offset += slot * pixels.strides.channel;
    one.format = {pixels.format.type, Channels::grey, AlphaKind::none, pixels.format.encoding};
    return one;
}

RawPixels band_of(const RawPixels& pixels, int colour) {
    const int slot = slot_of_colour(pixels.format, colour);
    RawPixels band = slot_of(pixels, slot);
    band.format.alpha = pixels.format.alpha;
    band.strides.channel *= slot_of_alpha(pixels.format) - slot;
    return band;
}

std::pair<std::ptrdiff_t, std::ptrdiff_t> bytes_spanned(const RawPixels& pixels) {
    std::ptrdiff_t first = pixels.offset;
    std::ptrdiff_t end = first + static_cast<std::ptrdiff_t>(sample_bytes(pixels.format.type));
    for (const std::ptrdiff_t reach :
         {pixels.strides.channel * (pixels.format.channel_count() - 1),
          pixels.strides.pixel * (pixels.width - 1), pixels.strides.row * (pixels.height - 1)}) {
        (reach < 0 ? first : end) += reach;
    }
    return {first, end};
}

void require_size(std::string_view op, std::string_view role, int width, int height, int wanted_width,
                  int wanted_height) {
    if (width != wanted_width || height != wanted_height) {
        fail(ErrorCode::shape_mismatch, op, role, " is ", width, "x", height, ", and must be ", wanted_width,
             "x", wanted_height);
    }
}

}  // namespace bromide::detail
