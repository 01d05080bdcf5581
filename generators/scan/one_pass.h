#pragma once

#include "common/running_sums.h"
#include "one_pass/params.h"

// Scans for CUDA that read their input once. They sum `values`, which is `input` or a shift of it.

namespace bromide::halide {

Block one_pass_scan_x(const Halide::Func& input, const Shifted& values, const Shape& shape,
                      const Halide::Target& target, bool has_longest_rows, const OnePassTuning& tuning);
Block one_pass_scan_y(const Halide::Func& input, const Shifted& values, const Shape& shape, bool is_narrow,
                      const OnePassTuning& tuning);

}  // namespace bromide::halide
