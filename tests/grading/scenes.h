#pragma once

#include <bromide/convert.h>
#include <bromide/sequence_grader.h>

#include <cmath>

#include "looks/pictures.h"

namespace bromide::test {

inline constexpr int scene_width = 150, scene_height = 100;

/// Waves that differ with `seed`, under a light of that brightness.
inline Image<uint8_t> scene(int seed, double gain = 1, int channels = 3) {
    return drawn(scene_width, scene_height, channels, [=](int x, int y, int c) {
        return gain * (110 + 50 * std::sin(x / (17.0 + 3 * seed)) +
                       35 * std::sin(y / (7.0 + 4 * c + seed) + c * seed) + (x * 7 + y * 3 + c) % 5);
    });
}

template <class T = uint8_t>
Image<T> left_half(double level = 255) {
    return drawn<T>(scene_width, scene_height, 1,
                    [=](int x, int, int) { return x < scene_width / 2 ? level : 0; });
}

inline constexpr Box left_box{0, 0, scene_width / 2, scene_height};
inline constexpr Box right_box{scene_width / 2, 0, scene_width / 2, scene_height};

/// Expects no warning.
inline Image<uint8_t> graded(const Image<uint8_t>& source, ConstPixelView reference,
                             const GradeOptions& options = {}) {
    Image<uint8_t> out(source.width(), source.height(), source.channels());
    const Warnings warnings = grade(source, reference, out, options);
    CAPTURE(warnings);
    CHECK(warnings.empty());
    return out;
}

/// Catch would print every sample of two vectors that differ.
template <class A, class B>
bool same(const A& a, const B& b) {
    return samples_of(a) == samples_of(b);
}

}  // namespace bromide::test
