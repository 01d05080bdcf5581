#pragma once

#include <Halide.h>

// Arithmetic on centred windows that are clipped to the image.

namespace bromide::halide {

/// A window's half-open range along one axis.
struct Span {
    Span(const Halide::Expr& centre, const Halide::Expr& radius, const Halide::Expr& size)
        : begin(Halide::max(centre - radius, 0)), end(centre + 1 + Halide::min(radius, size - 1 - centre)) {}

    Halide::Expr length() const { return end - begin; }

    Halide::Expr begin, end;
};

/// sum / divisor to nearest, halves up, for signed integers. `estimate` is the quotient to within a quarter:
/// the remainder then decides, and no integer is divided.
inline Halide::Expr rounded_quotient(const Halide::Expr& sum, const Halide::Expr& divisor,
                                     const Halide::Expr& estimate) {
    const Halide::Expr below = Halide::cast<int>(estimate);
    return below + Halide::select(sum - below * divisor > (divisor - 1) / 2, 1, 0);
}

}  // namespace bromide::halide
