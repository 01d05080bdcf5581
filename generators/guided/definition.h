#pragma once

#include "box_blur/definition.h"

namespace bromide::definition {

/// He, Sun and Tang's guided filter, for floats. Each window fits the image as slope x guide + offset, by
/// least squares, and each pixel takes the mean of the fits of the windows that it is in.
inline Func guided_filter(const Func& image, const Func& guide, int radius, float epsilon, int width,
                          int height) {
    const Var x("x"), y("y"), c("c");
    const auto mean = [&](const Expr& value) {
        return Expr(box_blur(lambda(x, y, c, value), radius, width, height)(x, y, c));
    };
    const Expr p = image(x, y, c), g = guide(x, y, c);
    const Expr slope = (mean(g * p) - mean(g) * mean(p)) / (mean(g * g) - mean(g) * mean(g) + epsilon);
    const Expr offset = mean(p) - slope * mean(g);
    Func filtered;
    filtered(x, y, c) = mean(slope) * g + mean(offset);
    return filtered;
}

}  // namespace bromide::definition
