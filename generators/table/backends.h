#pragma once

#include <bromide/halide/table.h>

#include "common/running_sums.h"

namespace bromide::halide {

/// The table of `values` in which each sum includes its own pixel.
Block host_table(const Shifted& values, const Shape& shape, Halide::Type sum_type,
                 const Halide::Target& target, const TableOptions& options);

Block gpu_table(const Halide::Func& input, const Shape& shape, Halide::Type sum_type,
                const TableOptions& options);

}  // namespace bromide::halide
