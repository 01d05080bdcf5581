#pragma once

#include "one_pass/params.h"

namespace bromide::halide {

/// The table for CUDA, reading its input once. It sums `summands`, which are made of `input` sample by
/// sample. `lead` is as in TableOptions.
Block one_pass_table(const Halide::Func& input, const Halide::Func& summands, const Shape& shape,
                     Halide::Type sum_type, const Halide::Expr& lead, const Halide::Target& target,
                     const OnePassTuning& tuning);

}  // namespace bromide::halide
