#pragma once

#include <bromide/halide/block.h>

namespace bromide::halide {

struct TableTuning {
    /// In samples, and a multiple of 2 and of every possible channel count. A block has this many threads.
    /// 0 takes the default for the types.
    int tile_width = 0;
    int tile_rows = 32;

    /// Given `words`, a thread of the first pass totals 8 samples from each of this many rows. With 0, or
    /// without them, it totals a column.
    int patch_rows = 8;

    // Between the passes, a block sums `carry_lines` lines of totals with `carry_parts` threads for each,
    // and a thread has `carry_batch` loads in flight.
    int carry_lines = 16;
    int carry_parts = 16;
    int carry_batch = 8;
};

struct TableOptions {
    // Both as in ScanOptions.
    bool stored_in_full = false;
    Halide::Expr threads = 8;

    /// On a GPU, the consumer's x is the result's plus this, which is less than 8.
    Halide::Expr lead = 0;

    /// Optional, for a faster first pass on a GPU, given uint8 or uint16 input and a constant channel count.
    /// words(w, y) is 8 bytes of the input as a uint64. Word 0 starts channels + lead samples left of the
    /// image. It is read outside the image too, where any value will do.
    Halide::Func words = Halide::Func();

    TableTuning gpu = {};
};

/// The summed-area table, of width + 1 by height + 1 pixels: each holds the sum, in `sum_type`, of the input
/// above it and to its left. Use an unsigned or a float type. The input is read nowhere outside its shape,
/// and twice inside it.
Block summed_area_table(const Halide::Func& input, const Shape& shape, Halide::Type sum_type,
                        const Halide::Target& target, const TableOptions& options = {});

}  // namespace bromide::halide
