#pragma once

#include <bromide/image.h>
#include <bromide/sample_type.h>

#include <algorithm>
#include <type_traits>

#include "parallel.h"

namespace bromide::io {

/// Keeps black and white, and rounds to nearest. Floats are clamped, and NaN becomes black.
template <class To, class From>
To convert_sample(From sample) {
    constexpr auto to_white = static_cast<uint32_t>(full_scale(detail::sample_type<To>()));
    constexpr auto from_white = static_cast<uint32_t>(full_scale(detail::sample_type<From>()));
    if constexpr (std::is_floating_point_v<To>) {
        return static_cast<To>(sample) / from_white;
    } else if constexpr (std::is_floating_point_v<From>) {
        const double unit = sample > 0 ? std::min<double>(sample, 1) : 0;
        return static_cast<To>(static_cast<uint32_t>(unit * (2 * to_white) + 1) / 2);
    } else {
        return static_cast<To>((sample * to_white + from_white / 2) / from_white);
    }
}

/// The first `channels` channels of host pixels, in another type's range.
template <class To, class From>
Image<To> convert_samples(View<const From> pixels, int channels, int threads) {
    Image<To> converted = detail::image_like<To>(pixels, channels);
    const std::ptrdiff_t width = pixels.width();
    const int step = pixels.channels();
    parallel_for(pixels.height(), threads, [&](int y) {
        const From* from = pixels.row(y);
        To* to = converted.row(y);
        if (channels == step) {
            std::transform(from, from + width * step, to, [](From v) { return convert_sample<To>(v); });
            return;
        }
        for (std::ptrdiff_t x = 0; x < width; ++x) {
            for (int channel = 0; channel < channels; ++channel) {
                to[x * channels + channel] = convert_sample<To>(from[x * step + channel]);
            }
        }
    });
    return converted;
}

}  // namespace bromide::io
