#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// The mean of the image's pixels that are at most `radius` away in both x and y. The radius may be an Expr
/// of x and y.
inline Func box_blur(const Func& image, const Expr& radius, int width, int height) {
    const Var x("x"), y("y"), c("c");
    const RDom pixel(0, width, 0, height);
    const Expr in_window = abs(pixel.x - x) <= radius && abs(pixel.y - y) <= radius;
    const Expr sample = cast<float>(image(pixel.x, pixel.y, c));
    Func mean;
    mean(x, y, c) = sum(select(in_window, sample, 0)) / sum(select(in_window, 1, 0));
    return mean;
}

/// The same where the last of the image's `channels` is alpha, which weights the others.
inline Func box_blur_with_alpha(const Func& image, int channels, int radius, int width, int height) {
    const Var x("x"), y("y"), c("c");
    const int last = channels - 1;
    Func weighted, result;
    weighted(x, y, c) = cast<float>(image(x, y, c)) * select(c == last, 1, image(x, y, last));
    const Func mean = box_blur(weighted, radius, width, height);
    const Expr alpha = mean(x, y, last);
    result(x, y, c) = select(c == last, alpha, alpha > 0, mean(x, y, c) / alpha, 0);
    return result;
}

}  // namespace bromide::definition
