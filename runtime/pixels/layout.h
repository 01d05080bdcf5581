#pragma once

#include <bromide/pixels.h>

#include <optional>
#include <string_view>
#include <utility>

// Other ways to see the same pixels, and the checks on them. No pixel is touched here.

namespace bromide::detail {

/// Throws an Error that names the field which makes no sense.
void require_valid(std::string_view op, const PixelFormat& format);

/// Whether the picture is taken a band at a time. One band is grey and three are RGB, so those are not.
constexpr bool is_taken_by_bands(const PixelFormat& format) {
    return format.colour_count() != 1 && format.colour_count() != 3;
}

constexpr bool has_alpha(const PixelFormat& format) {
    return format.alpha == AlphaKind::straight || format.alpha == AlphaKind::premultiplied;
}

/// Where in a pixel a colour is stored. Colours are numbered red, green, blue, or by their band.
constexpr int slot_of_colour(const PixelFormat& format, int colour) {
    return (format.alpha_first ? 1 : 0) + (format.channels == Channels::bgr ? 2 - colour : colour);
}

constexpr int slot_of_alpha(const PixelFormat& format) {
    return format.alpha_first ? 0 : format.colour_count();
}

/// The pixels as ops take them, if they are interleaved and run left to right and top to bottom.
std::optional<RawView> as_view(const RawPixels& pixels);

/// Unlike RawPixels::of, this checks nothing.
RawPixels as_pixels(const RawView& view, const PixelFormat& format);

/// One stored channel, as a grey picture.
RawPixels slot_of(const RawPixels& pixels, int slot);

/// One colour as a grey picture, with the pixels' alpha or padding.
RawPixels band_of(const RawPixels& pixels, int colour);

/// The offsets of the first byte that the pixels touch, and of the one after the last.
std::pair<std::ptrdiff_t, std::ptrdiff_t> bytes_spanned(const RawPixels& pixels);

/// Whether each pixel of one has the very bytes of the same pixel of the other.
bool same_bytes(const RawPixels& a, const RawPixels& b);

/// Two regions side by side in one picture count as apart.
void require_apart(std::string_view op, const RawPixels& input, const RawPixels& output);

void require_size(std::string_view op, std::string_view role, int width, int height, int wanted_width,
                  int wanted_height);

}  // namespace bromide::detail
