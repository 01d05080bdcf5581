#pragma once

#include <bromide/halide/block.h>

namespace bromide::halide {

/// How long the rows are that an x scan is made for. <bromide/detail/pipeline_constants.h> has the lengths at
/// which Bromide's own `scan` changes from one to the next.
enum class RowLength {
    narrow,   ///< Any length, at a cost that grows with its square: for a few dozen pixels.
    tiny,     ///< Correct only up to 180 samples.
    small,    ///< Correct only up to 720 samples.
    medium,   ///< Any length. Fast for up to some tens of thousands of samples, given many rows.
    longest,  ///< Any length. A single row fills the machine.
};

/// 0 takes the default for the kind of scan.
struct ScanTuning {
    /// Along x, and unless rows are `narrow`, a multiple of every possible channel count.
    int block_threads = 0;

    /// Pixels that a thread sums in turn; for `narrow` rows, how many rows it takes. Along x, an odd count
    /// spreads the threads' runs over the banks.
    int run = 0;
};

struct ScanOptions {
    /// When true, a sample is left out of its own sum. May be a run-time value.
    Halide::Expr exclusive = Halide::cast<bool>(0);

    /// On the host: `result` will be stored in full, so let it carry its own running sums. It is faster, but
    /// then the block cannot be fused into a consumer.
    bool stored_in_full = false;

    /// On the host, with `stored_in_full`: how many pieces a `longest` row of integers is cut into.
    Halide::Expr threads = 8;

    ScanTuning gpu = {};
};

// Running sums of each line and channel, in the input's type. Use unsigned integers, since Halide leaves
// signed overflow undefined. The input is read nowhere outside its shape.

Block scan_x(const Halide::Func& input, const Shape& shape, const Halide::Target& target,
             RowLength length = RowLength::longest, const ScanOptions& options = {});

Block scan_y(const Halide::Func& input, const Shape& shape, const Halide::Target& target,
             const ScanOptions& options = {});

}  // namespace bromide::halide
