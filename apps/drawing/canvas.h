#pragma once

#include <bromide/image.h>
#include <bromide/look.h>

#include <cstdint>
#include <functional>
#include <vector>

// Drawing for the commands' sheets.

namespace bromide::app {

/// RGB pixels on the host.
using Canvas = View<uint8_t>;

/// In pixels from a canvas's top left corner, so that the first pixel's centre is at 0.5, 0.5.
struct Point {
    float x;
    float y;
};

using Stroke = std::vector<Point>;

constexpr Colour grey(float level) {
    return {level, level, level};
}

/// Gives each pixel of `canvas` the colour of the part of a `width` x `height` picture that it covers.
void paint(Canvas canvas, int width, int height, const std::function<Colour(const Box&)>& colour_of);

void paint(Canvas canvas, const Colour& colour);

/// Joins each stroke's points by smooth-edged lines. What lies outside the canvas is cut off.
void draw_strokes(Canvas canvas, const std::vector<Stroke>& strokes, float thickness, const Colour& colour);

/// The mean of host pixels of 1 to 4 channels, with transparency shown over grey.
template <class T>
Colour mean_colour(View<const T> part) {
    constexpr double white = full_scale(detail::sample_type<T>());
    const int channels = part.channels(), colour_step = channels < 3 ? 0 : 1;
    std::array<double, 3> sum{};
    for (int y = 0; y < part.height(); ++y) {
        const T* pixel = part.row(y);
        for (int x = 0; x < part.width(); ++x, pixel += channels) {
            const double alpha = channels % 2 == 0 ? pixel[channels - 1] / white : 1;
            for (int c = 0; c < 3; ++c) {
                sum[c] += alpha * (pixel[c * colour_step] - white / 2);
            }
        }
    }
    const auto mean = [&](int c) {
        return static_cast<float>(0.5 + sum[c] / white / part.width() / part.height());
    };
    return {mean(0), mean(1), mean(2)};
}

}  // namespace bromide::app
