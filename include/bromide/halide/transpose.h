#pragma once

#include <bromide/halide/block.h>

namespace bromide::halide {

struct TransposeTuning {
    int block_threads = 256;  ///< At most.

    // A tile of the result, in pixels. 0 takes the default for the pixel's size.
    int tile_width = 0;
    int tile_rows = 0;
};

struct TransposeOptions {
    /// On a GPU, the consumer's x is the result's plus this, which is less than 8.
    Halide::Expr lead = 0;

    TransposeTuning gpu = {};

    /// On the host, turns 8-bit pixels of several channels in registers too. That is faster, and has the
    /// limits of one channel.
    bool bytes_in_registers = false;
};

/// Swaps the pixels' x and y. A GPU reads whole tiles, so there the input needs a boundary condition.
/// On the host, a one-channel image must be at least 16 pixels each way, and its consumer a pure stage.
Block transpose(const Halide::Func& input, int channels, const Halide::Target& target,
                const TransposeOptions& options = {});

/// The same for any run-time channel count, and slower. The input is read only where the result needs it.
Block transpose_any(const Halide::Func& input, const Halide::Expr& channels, const Halide::Target& target,
                    const PointwiseTuning& tuning = {});

}  // namespace bromide::halide
