#pragma once

#include <bromide/halide/block.h>

namespace bromide::halide {

struct TableOptions {
    // Both as in ScanOptions.
    bool stored_in_full = false;
    Halide::Expr threads = 8;
};

/// The summed-area table, of width + 1 by height + 1 pixels: each holds the sum, in `sum_type`, of the input
/// above it and to its left. Use an unsigned or a float type. The input is read nowhere outside its shape,
/// and twice inside it.
Block summed_area_table(const Halide::Func& input, const Shape& shape, Halide::Type sum_type,
                        const Halide::Target& target, const TableOptions& options = {});

}  // namespace bromide::halide
