#pragma once

#include <bromide/pixels.h>

// The way between the planes of a video's frame and RGB, on the host.

namespace bromide::detail {

/// How a frame's planes lie one after another, with no gaps, and what their samples mean.
struct YcbcrLayout {
    int width = 0;
    int height = 0;
    int bits = 8;  ///< Over 8, a sample takes 16 bits, and so does one of the RGB.
    bool halves_columns = false;
    bool halves_rows = false;  ///< Only with `halves_columns`.
    bool is_full_range = false;

    /// The shares of red and blue in luma. These are BT.709's.
    double red_share = 0.2126;
    double blue_share = 0.0722;

    SampleType type() const { return bits > 8 ? SampleType::uint16 : SampleType::uint8; }
    int chroma_width() const { return halves_columns ? (width + 1) / 2 : width; }
    int chroma_height() const { return halves_rows ? (height + 1) / 2 : height; }
    std::size_t luma_bytes() const { return sample_bytes(type()) * width * height; }
    std::size_t chroma_bytes() const { return sample_bytes(type()) * chroma_width() * chroma_height(); }
};

/// `rgb` is interleaved, and takes the frame's rows from the even row `top` on.
void ycbcr_to_rgb(const YcbcrLayout& layout, const void* planes, PixelView rgb, int top = 0);

void rgb_to_ycbcr(const YcbcrLayout& layout, ConstPixelView rgb, void* planes);

}  // namespace bromide::detail
