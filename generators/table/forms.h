#pragma once

#include <bromide/halide/table.h>

#include "common/running_sums.h"

// Inclusive tables of `values`.

namespace bromide::halide {

Block host_table(const Shifted& values, const Shape& shape, Halide::Type sum_type,
                 const Halide::Target& target, const TableOptions& options);
Block gpu_table(const Shifted& values, const Shape& shape, Halide::Type sum_type);

}  // namespace bromide::halide
