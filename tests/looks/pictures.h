#pragma once

#include <bromide/bromide.h>

#include "reference/difference.h"
#include "reference/looks.h"
#include "support/errors.h"
#include "support/images.h"

namespace bromide::test {

using Levels = std::vector<uint8_t>;
using DeepLevels = std::vector<uint16_t>;

inline constexpr std::array all_methods{Method::histogram, Method::linear, Method::distribution};

template <class T, class U>
Look look_between(const Image<T>& source, const Image<U>& reference, Method method,
                  const FitOptions& options = {}) {
    return fit(measure(source, method), measure(reference, method, {{}, {}, source.channels() < 3}), options);
}

template <class T, class U>
Image<T> matched(const Image<T>& source, const Image<U>& reference, Method method,
                 const FitOptions& options = {}) {
    return apply_look(source, look_between(source, reference, method, options));
}

/// `sample(x, y, c)`, rounded.
template <class T = uint8_t, class Sample>
Image<T> drawn(int width, int height, int channels, const Sample& sample) {
    Image<T> image(width, height, channels);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width * channels; ++x) {
            image.row(y)[x] = static_cast<T>(std::lround(sample(x / channels, y, x % channels)));
        }
    }
    return image;
}

template <class Pixels>
double mean_of(const Pixels& pixels) {
    double sum = 0;
    const auto samples = samples_of(pixels);
    for (const double sample : samples) {
        sum += sample;
    }
    return sum / static_cast<double>(samples.size());
}

/// 16 bands, 16 pixels wide, of the levels 100 to 115.
inline Image<uint8_t> faint_gradient(int channels = 1) {
    return drawn(256, 256, channels, [](int x, int, int) { return 100 + x / 16; });
}

inline Image<uint8_t> full_ramp(int channels = 1) {
    return drawn(256, 1, channels, [](int x, int, int) { return x; });
}

}  // namespace bromide::test
