#pragma once

#include <bromide/bromide.h>

#include <cmath>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

// This program is written against the headers of release 0.1.0, and must keep building against them.
// Do not edit it to suit a later Bromide: if it fails, so do users' programs.

namespace released {

void check(bool passed, const char* condition, const char* file, int line);
#define EXPECT(...) ::released::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

bool throws(bromide::ErrorCode code, const std::function<void()>& action);

inline bool near(double a, double b, double tolerance = 1e-5) {
    return std::abs(a - b) <= tolerance;
}

template <class Pixels>
std::vector<double> samples(const Pixels& pixels) {
    std::vector<double> all;
    for (int y = 0; y < pixels.height(); ++y) {
        all.insert(all.end(), pixels.row(y), pixels.row(y) + pixels.width() * pixels.channels());
    }
    return all;
}

/// Reads what the release gave from `file`. If `recording`, the results are written there instead.
void start(const std::filesystem::path& file, bool recording);

/// Returns the program's exit status.
int finish();

/// Compares a digest of all the samples with the release's.
void expect_exactly(const std::string& name, const std::vector<double>& samples);

/// For results that pass through floats, whose rounding depends on the instruction set. A spread of the
/// samples must be within `tolerance` of the release's, and the mean of all within a tenth of that.
void expect_within(const std::string& name, const std::vector<double>& samples, double tolerance = 1);

/// Ramps under noise, with black in the first pixels and white in the last. `seed` also bends the tones.
template <class T>
bromide::Image<T> picture(int channels, int seed) {
    constexpr int width = 61, height = 47;
    bromide::Image<T> image(width, height, channels);
    auto noise = static_cast<uint32_t>(seed);
    for (int i = 0; i < width * height * channels; ++i) {
        const int c = i % channels, x = i / channels % width, y = i / channels / width;
        noise = noise * 1664525U + 1013904223U;
        uint64_t level = (c % 2 == 0 ? x * 600 + y * 200 : x * 250 + y * 700) + (noise >> 18);
        level = (seed + c) % 3 == 0 ? level * level / 65535 : level;
        level = y == 0 && x < 3 ? 0 : y == height - 1 && x == width - 1 ? 65535 : level;
        image(x, y, c) = std::is_floating_point_v<T> ? static_cast<T>(static_cast<double>(level) / 65535)
                                                     : static_cast<T>(sizeof(T) == 1 ? level >> 8 : level);
    }
    return image;
}

/// Black on the left, white on the right, and greys between.
bromide::Image<uint8_t> soft_mask();

void check_images();
void check_primitives();
void check_filters();
void check_looks();
void check_devices();
void check_files(const std::filesystem::path& released, const std::filesystem::path& scratch);

}  // namespace released
