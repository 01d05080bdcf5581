#pragma once

#include "box_blur/definition.h"

namespace bromide::definition {

/// A box blur with a radius for each pixel. A fractional radius blends the blurs of the two whole ones around
/// it.
inline Func variable_blur(const Func& image, const Func& radii, int width, int height) {
    const Var x("x"), y("y"), c("c");
    const Expr radius = max(radii(x, y, 0), 0), whole = cast<int>(radius);
    const Func inner = box_blur(image, whole, width, height),
               outer = box_blur(image, whole + 1, width, height);
    Func blurred;
    blurred(x, y, c) = lerp(inner(x, y, c), outer(x, y, c), radius - whole);
    return blurred;
}

/// The variance of each window. Its mean is the box blur.
inline Func local_variance(const Func& image, int radius, int width, int height) {
    const Var x("x"), y("y"), c("c");
    Func squares, variance;
    squares(x, y, c) = pow(cast<float>(image(x, y, c)), 2);
    const Func mean = box_blur(image, radius, width, height);
    variance(x, y, c) = box_blur(squares, radius, width, height)(x, y, c) - pow(mean(x, y, c), 2);
    return variance;
}

}  // namespace bromide::definition
