#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// The operator K u = -div(factor x tensor x grad u). Smoothing u gives the v for which v + K v = u.
///
/// Cell (x, y) lies between four pixels, of which (x, y) is the bottom right one. Its gradient is (g1, g2)
/// and its flux is (f1, f2). `a` and `b` are the parts of that flux along its two diagonals.
inline Func diffusion(const Func& u, const Func& tensors, float factor, int width, int height) {
    const Var x("x"), y("y"), c("c");
    const Expr g1 = (u(x, y, c) - u(x - 1, y, c) + u(x, y - 1, c) - u(x - 1, y - 1, c)) / 2;
    const Expr g2 = (u(x, y, c) - u(x, y - 1, c) + u(x - 1, y, c) - u(x - 1, y - 1, c)) / 2;
    const Expr weight = select(x > 0 && x < width && y > 0 && y < height, factor, 0);
    const Expr f1 = weight * (tensors(x, y, 0) * g1 + tensors(x, y, 1) * g2);
    const Expr f2 = weight * (tensors(x, y, 1) * g1 + tensors(x, y, 2) * g2);
    Func a, b, result;
    a(x, y, c) = (f1 + f2) / 2;
    b(x, y, c) = (f1 - f2) / 2;
    result(x, y, c) = a(x, y, c) - a(x + 1, y + 1, c) + b(x, y + 1, c) - b(x + 1, y, c);
    return result;
}

}  // namespace bromide::definition
