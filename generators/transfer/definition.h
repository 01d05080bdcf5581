#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// Passes every sample through a curve, whose `values` are spread evenly over the source range and joined by
/// straight lines. A value of 0 gives target_min, and 1 gives target_max.
inline Func transfer(const Func& image, const Buffer<float>& values, float source_min, float source_max,
                     float target_min, float target_max) {
    const Var x("x"), y("y"), c("c");
    const int last = values.width() - 1;
    const Expr position = clamp((image(x, y, c) - source_min) / (source_max - source_min), 0, 1) * last;
    const Expr below = clamp(cast<int>(position), 0, last - 1);
    Func result;
    result(x, y, c) = lerp(target_min, target_max, lerp(values(below), values(below + 1), position - below));
    return result;
}

}  // namespace bromide::definition
