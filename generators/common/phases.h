#pragma once

#include <Halide.h>
#include <bromide/detail/pipeline_constants.h>

namespace bromide::halide {

using detail::phase_count;

/// A row of `table` holds one number for each channel, repeated along `phase_count` samples. This gives the
/// number for sample x, with an index that Halide can see to be dense within each vector.
inline Halide::Func per_sample(const Halide::Func& table, int row) {
    constexpr int vector = 16;
    const Halide::Var x("x");
    Halide::Func value;
    value(x) = table(x / vector % (phase_count / vector) * vector + x % vector, row);
    return value;
}

}  // namespace bromide::halide
