#pragma once

#include <Halide.h>

namespace bromide::halide {

/// Per-channel numbers reach a pipeline repeated along a row of this many samples. The channel counts and
/// the vector widths all divide it, so the numbers for a vector of samples are one dense load.
constexpr int phase_count = 48;

/// One such row of `table`, as a Func of the sample's x.
inline Halide::Func per_sample(const Halide::Func& table, int row) {
    constexpr int vector = 16;
    const Halide::Var x("x");
    Halide::Func value;
    value(x) = table(x / vector % (phase_count / vector) * vector + x % vector, row);
    return value;
}

}  // namespace bromide::halide
