#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// The operator K along y alone. Smoothing the columns of u gives the v for which v + K v = u.
inline Func diffusion_along_y(const Func& v, const Func& scale, float factor) {
    const Var x("x"), y("y"), c("c");
    Func link, result;
    link(x, y) = factor * (scale(x, y - 1, 0) + scale(x, y, 0)) / 2;
    result(x, y, c) =
        link(x, y) * (v(x, y, c) - v(x, y - 1, c)) + link(x, y + 1) * (v(x, y, c) - v(x, y + 1, c));
    return result;
}

}  // namespace bromide::definition
