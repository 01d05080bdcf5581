#pragma once

#include <Halide.h>
#include <bromide/bromide.h>

#include <algorithm>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "reference/difference.h"
#include "reference/noise.h"
#include "support/catch.h"

// For checking the library against the plain definitions in generators/. generators/common/definition.h has
// their conventions.

namespace bromide::test {

/// By the name of its folder in generators/, the function that runs a definition.
using DefinitionChecks = std::map<std::string, void (*)()>;

DefinitionChecks op_definition_checks();
DefinitionChecks look_definition_checks();

/// The size of the test images. It is small, because some definitions visit every pixel for every pixel.
constexpr int width = 19, height = 11;

template <class T>
Image<T> noise(int channels, uint64_t seed) {
    return reference::noise<T>(width, height, channels, seed);
}

/// Noise in which about a quarter of the pixels are 0.
inline Image<uint8_t> noise_mask(uint64_t seed) {
    Image<uint8_t> mask = noise<uint8_t>(1, seed);
    std::replace_if(
        mask.data(), mask.data() + width * height, [](uint8_t value) { return value < 64; }, 0);
    return mask;
}

/// A copy of the image, as definitions take one.
template <class T>
Halide::Func func_of(const Image<T>& image) {
    Halide::Buffer<T> samples(image.width(), image.height(), image.channels());
    samples.for_each_element([&](int x, int y, int c) { samples(x, y, c) = image(x, y, c); });
    return Halide::BoundaryConditions::repeat_edge(samples);
}

template <class Number>
Halide::Buffer<float> buffer_of(const std::vector<Number>& values) {
    Halide::Buffer<float> buffer(static_cast<int>(values.size()));
    std::copy(values.begin(), values.end(), buffer.data());
    return buffer;
}

/// Compiles and runs a Func of x, of (x, y) or of (x, y, c).
Image<double> evaluate(const Halide::Func& defined, int columns, int rows, int channels);

/// The tolerance for integers that are rounded from a float.
constexpr double half_a_level = 0.51;

/// Checks that the library's result is the defined one, clamped to the range of T.
template <class T>
void check_defined(const Image<T>& actual, const Halide::Func& defined, double tolerance = 0) {
    Image<double> expected = evaluate(defined, actual.width(), actual.height(), actual.channels());
    std::for_each_n(expected.data(), expected.row_stride() * expected.height(), [](double& value) {
        value = std::clamp<double>(value, std::numeric_limits<T>::lowest(),
                                   static_cast<double>(std::numeric_limits<T>::max()));
    });
    CHECK(reference::largest_difference(actual, expected) <= tolerance);
}

}  // namespace bromide::test
