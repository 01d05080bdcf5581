#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// The outer product of the gradient (g1, g2) with itself, as three channels. A structure tensor is this,
/// averaged over the image's channels and blurred.
inline Func gradient_products(const Func& g1, const Func& g2) {
    const Var x("x"), y("y"), c("c");
    const Expr dx = g1(x, y, 0), dy = g2(x, y, 0);
    Func products;
    products(x, y, c) = mux(c, {dx * dx, dx * dy, dy * dy});
    return products;
}

/// Keeps each structure tensor's eigenvectors, and replaces its eigenvalues as TensorOptions says. (n1, n2)
/// is the eigenvector across the features.
inline Func diffusion_tensors(const Func& structure, float power, float epsilon, float across, float along) {
    const Var x("x"), y("y"), c("c");
    const Expr xx = structure(x, y, 0), xy = structure(x, y, 1), yy = structure(x, y, 2);
    const Expr mean = (xx + yy) / 2, spread = hypot((xx - yy) / 2, xy);
    const Expr ratio = (max(mean - spread, 0) + epsilon) / (mean + spread + epsilon);
    const Expr excess = across * pow(ratio, power) - along;
    const Expr angle = atan2(2 * xy, xx - yy) / 2, n1 = cos(angle), n2 = sin(angle);
    Func tensors;
    tensors(x, y, c) = mux(c, {along + excess * n1 * n1, excess * n1 * n2, along + excess * n2 * n2});
    return tensors;
}

}  // namespace bromide::definition
