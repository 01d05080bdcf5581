#pragma once

#include <bromide/halide/block.h>

namespace bromide::halide {

/// 0 takes the default for the type and the target.
struct HistogramTuning {
    int block_threads = 0;
    int thread_rows = 0;  ///< A thread loads 8 bytes, or one larger sample, from this many rows at once.
    int tasks_per_block = 0;
    int shared_cells = 8192;  ///< 32-bit counters in a block. Not for 16-bit levels, which are counted in L2.
    int global_copies = 8;    ///< For those alone: how many tables they are spread over.
};

struct HistogramOptions {
    /// Optional. counted(x, y) is false for the samples to leave out.
    Halide::Func counted;

    /// How many pieces the image is counted in: a few for each host thread or GPU compute unit.
    Halide::Expr tasks = 64;

    /// A GPU reads 8- and 16-bit samples in groups that start where x plus this is a multiple of 8 bytes. It
    /// then reads this many samples before the start of a row, and ignores them.
    Halide::Expr lead = 0;

    HistogramTuning gpu = {};
};

/// result(bin, channel), as uint64: how often bin_of(x, y) is `bin`. Every bin_of must lie in [0, bins),
/// counted or not. The image has fewer than 2^31 samples. A GPU reads up to 7 samples past the end of
/// a row, and ignores them.
Block histogram(const Halide::Func& bin_of, const Halide::Expr& bins, const Shape& shape,
                const Halide::Target& target, const HistogramOptions& options = {});

}  // namespace bromide::halide
