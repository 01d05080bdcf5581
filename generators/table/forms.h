#pragma once

#include <bromide/halide/table.h>

// Inclusive tables of `values`, which may be read anywhere.

namespace bromide::halide {

Block host_table(const Halide::Func& values, const Shape& shape, Halide::Type sum_type,
                 const Halide::Target& target, const TableOptions& options);
Block gpu_table(const Halide::Func& values, const Shape& shape, Halide::Type sum_type,
                const TableOptions& options);

}  // namespace bromide::halide
