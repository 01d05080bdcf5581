#pragma once

#include <bromide/sample_type.h>

#include <cstddef>
#include <string>

// What a buffer of pixels says about itself. <bromide/pixels.h> has the view and the owner.

namespace bromide {

/// The colour channels, in the order in which they are stored.
enum class Channels {
    grey,
    rgb,
    bgr,
    bands,  ///< PixelFormat::bands of them, each matched alone. One band counts as grey, and three as RGB.
};

enum class AlphaKind {
    none,
    straight,
    premultiplied,  ///< The stored colours have been multiplied by alpha.
    padding,        ///< A channel that means nothing, as in RGBX.
};

enum class Encoding {
    srgb,    ///< Or any like it, in which equal steps look about equal: nearly all 8-bit pictures.
    linear,  ///< Proportional to light.
};

struct PixelFormat {
    SampleType type = SampleType::uint8;  ///< uint8, uint16, int16, float16 or float32.
    Channels channels = Channels::rgb;
    AlphaKind alpha = AlphaKind::none;
    Encoding encoding = Encoding::srgb;
    bool alpha_first = false;  ///< As in ARGB. Otherwise alpha follows the colours.
    int bands = 0;             ///< Only for Channels::bands.

    constexpr int colour_count() const {
        return channels == Channels::bands ? bands : channels == Channels::grey ? 1 : 3;
    }

    /// The colours, and alpha or padding.
    constexpr int channel_count() const { return colour_count() + (alpha == AlphaKind::none ? 0 : 1); }

    /// Grey, grey and alpha, RGB or RGBA for 1 to 4 channels, as an Image has them, and bands for more.
    static constexpr PixelFormat usual(SampleType type, int channel_count) {
        if (channel_count > 4) {
            return {type, Channels::bands, AlphaKind::none, Encoding::srgb, false, channel_count};
        }
        return {type, channel_count < 3 ? Channels::grey : Channels::rgb,
                channel_count % 2 == 0 ? AlphaKind::straight : AlphaKind::none};
    }

    friend constexpr bool operator==(const PixelFormat& a, const PixelFormat& b) {
        return a.type == b.type && a.channels == b.channels && a.alpha == b.alpha &&
               a.encoding == b.encoding && a.alpha_first == b.alpha_first && a.bands == b.bands;
    }
    friend constexpr bool operator!=(const PixelFormat& a, const PixelFormat& b) { return !(a == b); }
};

/// Such as "uint8 BGR, premultiplied alpha".
std::string to_string(const PixelFormat& format);

/// The distances in bytes from a sample to the same one of the next row, pixel and channel. Each is a
/// multiple of the sample's size, and may be negative.
struct Strides {
    std::ptrdiff_t row = 0;
    std::ptrdiff_t pixel = 0;
    std::ptrdiff_t channel = 0;

    /// A pixel's channels lie side by side. For a bottom-up picture, `row_bytes` is negative.
    static Strides interleaved(const PixelFormat& format, std::ptrdiff_t row_bytes);

    /// Each channel is a picture of its own, `plane_bytes` after the one before.
    static Strides planar(const PixelFormat& format, std::ptrdiff_t row_bytes, std::ptrdiff_t plane_bytes);
};

}  // namespace bromide
