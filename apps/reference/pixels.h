#pragma once

#include <bromide/pixels.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/noise.h"

// Plain loops for host pixels of any layout, in double.

namespace bromide::reference {

inline double value_of(Half half) {
    const int exponent = half.bits >> 10 & 31, fraction = half.bits & 1023;
    const double magnitude = exponent == 31  ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                             : exponent == 0 ? std::ldexp(fraction, -24)
                                             : std::ldexp(1024 + fraction, exponent - 25);
    return (half.bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// A finite value stays finite.
inline Half nearest_half(double value) {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    if (!std::isfinite(value)) {
        return {static_cast<uint16_t>(sign | (std::isnan(value) ? 0x7e00 : 0x7c00))};
    }
    const double magnitude = std::min(std::abs(value), 65504.0);
    const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
    const auto steps = static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    return {static_cast<uint16_t>(sign | ((exponent + 14) * 1024 + steps))};
}

/// A stored sample, in its own levels.
inline double level_at(ConstPixelView pixels, int x, int y, int channel) {
    const void* sample = pixels.address(x, y, channel);
    switch (pixels.format().type) {
        case SampleType::uint8:
            return *static_cast<const uint8_t*>(sample);
        case SampleType::uint16:
            return *static_cast<const uint16_t*>(sample);
        case SampleType::int16:
            return *static_cast<const int16_t*>(sample);
        case SampleType::float16:
            return value_of(*static_cast<const Half*>(sample));
        default:
            return *static_cast<const float*>(sample);
    }
}

template <class T>
void store_rounded(void* sample, double level) {
    using Limits = std::numeric_limits<T>;
    const double whole = std::isnan(level) ? 0 : std::floor(level + 0.5);
    *static_cast<T*>(sample) = static_cast<T>(std::clamp<double>(whole, Limits::min(), Limits::max()));
}

inline void set_level(PixelView pixels, int x, int y, int channel, double level) {
    void* sample = pixels.address(x, y, channel);
    switch (pixels.format().type) {
        case SampleType::uint8:
            return store_rounded<uint8_t>(sample, level);
        case SampleType::uint16:
            return store_rounded<uint16_t>(sample, level);
        case SampleType::int16:
            return store_rounded<int16_t>(sample, level);
        case SampleType::float16:
            *static_cast<Half*>(sample) = nearest_half(level);
            return;
        default:
            *static_cast<float*>(sample) = static_cast<float>(level);
    }
}

inline double recoded(double value, Encoding from, Encoding to) {
    if (from == to) {
        return value;
    }
    if (to == Encoding::srgb) {
        return value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
    }
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

/// Straight colour, where white is 1.
struct Pixel {
    std::array<double, 8> colours{};  ///< Red, green and blue, which are equal for grey; or up to 8 bands.
    double alpha = 1;
    Encoding encoding = Encoding::srgb;
};

inline int channel_of_colour(const PixelFormat& format, int colour) {
    return (format.alpha_first ? 1 : 0) + (format.channels == Channels::bgr ? 2 - colour : colour);
}

inline int channel_of_alpha(const PixelFormat& format) {
    return format.alpha_first ? 0 : format.colour_count();
}

inline Pixel pixel_at(ConstPixelView pixels, int x, int y, Encoding encoding = Encoding::srgb) {
    const PixelFormat& format = pixels.format();
    const double white = full_scale(format.type);
    Pixel pixel{{}, 1, encoding};
    if (format.alpha == AlphaKind::straight || format.alpha == AlphaKind::premultiplied) {
        pixel.alpha = level_at(pixels, x, y, channel_of_alpha(format)) / white;
    }
    for (int c = 0; c < std::max(format.colour_count(), 3); ++c) {
        double value =
            level_at(pixels, x, y, channel_of_colour(format, std::min(c, format.colour_count() - 1))) / white;
        if (format.alpha == AlphaKind::premultiplied) {
            value = pixel.alpha == 0 ? 0 : value / pixel.alpha;
        }
        pixel.colours.at(c) = recoded(value, format.encoding, encoding);
    }
    return pixel;
}

/// Padding is left as it is.
inline void set_pixel(PixelView pixels, int x, int y, Pixel pixel) {
    const PixelFormat& format = pixels.format();
    const double white = full_scale(format.type);
    auto& colours = pixel.colours;
    if (format.colour_count() == 1 && (colours[0] != colours[1] || colours[0] != colours[2])) {
        colours[0] = 0.299 * colours[0] + 0.587 * colours[1] + 0.114 * colours[2];
    }
    for (int c = 0; c < std::max(format.colour_count(), 3); ++c) {
        colours.at(c) = recoded(colours[c], pixel.encoding, format.encoding);
    }
    for (int c = 0; c < format.colour_count(); ++c) {
        set_level(pixels, x, y, channel_of_colour(format, c),
                  colours[c] * (format.alpha == AlphaKind::premultiplied ? pixel.alpha : 1) * white);
    }
    if (format.alpha == AlphaKind::straight || format.alpha == AlphaKind::premultiplied) {
        set_level(pixels, x, y, channel_of_alpha(format), pixel.alpha * white);
    }
}

/// Calls `visit(x, y)` for each pixel.
template <class Visit>
void for_each_place(int width, int height, const Visit& visit) {
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            visit(x, y);
        }
    }
}

/// A new picture whose pixels are `pixel_for(x, y)`.
template <class PixelFor>
PixelBuffer painted(int width, int height, const PixelFormat& format, const PixelFor& pixel_for) {
    PixelBuffer pixels(width, height, format);
    const PixelView view = pixels.view();
    for_each_place(width, height, [&](int x, int y) { set_pixel(view, x, y, pixel_for(x, y)); });
    return pixels;
}

inline PixelBuffer converted(ConstPixelView from, const PixelFormat& format) {
    return painted(from.width(), from.height(), format,
                   [&](int x, int y) { return pixel_at(from, x, y, from.format().encoding); });
}

/// Random colours. A quarter of the pixels are fully transparent, and a quarter opaque.
inline PixelBuffer noise(int width, int height, const PixelFormat& format, uint64_t seed) {
    Random random(seed);
    return painted(width, height, format, [&](int, int) {
        Pixel pixel{{}, std::clamp(2 * random.sample<double>() - 0.5, 0.0, 1.0), format.encoding};
        std::generate(pixel.colours.begin(), pixel.colours.end(), [&] { return random.sample<double>(); });
        return pixel;
    });
}

/// The largest difference between two pictures of one size and format, where white is 1, and relative to the
/// expected value where that is above white. Padding does not count. Two NaNs agree.
inline double largest_difference(ConstPixelView actual, ConstPixelView expected) {
    const PixelFormat& format = expected.format();
    if (actual.format() != format || actual.width() != expected.width() ||
        actual.height() != expected.height()) {
        return HUGE_VAL;
    }
    double largest = 0;
    for_each_place(expected.width(), expected.height(), [&](int x, int y) {
        for (int channel = 0; channel < format.channel_count(); ++channel) {
            const double a = level_at(actual, x, y, channel), b = level_at(expected, x, y, channel);
            const bool is_padding = format.alpha == AlphaKind::padding && channel == channel_of_alpha(format);
            if (a != b && !(std::isnan(a) && std::isnan(b)) && !is_padding) {
                const double gap = std::abs(a - b) / std::max(full_scale(format.type), std::abs(b));
                largest = std::max(largest, std::isnan(gap) ? HUGE_VAL : gap);
            }
        }
    });
    return largest;
}

/// A little over the step between two values of a type near white. For floats it is what a few steps of
/// arithmetic and a power may lose.
constexpr double one_step(SampleType type) {
    return type == SampleType::float32 ? 1e-4 : type == SampleType::float16 ? 1e-3 : 1.001 / full_scale(type);
}

}  // namespace bromide::reference
