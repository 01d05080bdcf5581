#pragma once

#include <bromide/halide/block.h>

// The scan along the rows of one tile on a GPU. A block takes a tile, and each of its threads sums a short
// run of pixels in it. A sample's result is then the sum within its run, plus the totals of the tile's
// earlier runs, plus a start that holds the totals of the row's earlier tiles.

namespace bromide::halide {

/// A block has `slots` threads for each of its `rows`, and each thread sums `run` pixels in turn.
struct TileShape {
    int slots, rows, run;
};

/// Scans one value from each thread, in shared memory, along each row's `slots` and channel by channel. After
/// the first step a slot holds the sum of the last 4 values, after the second that of the last 16, and so on.
struct SlotScan {
    SlotScan() = default;
    SlotScan(const Halide::Func& values, int slots, const Halide::Expr& channels, const std::string& name);
    void schedule(const Halide::LoopLevel& block, const TileShape& shape) const;

    std::vector<Halide::Func> steps;
};

struct TileScan : TileShape {
    /// `loaded`(i, row, tile_x, tile_y) holds the samples. This adds an update to it, and the caller
    /// schedules its earlier stages.
    TileScan(const Halide::Func& loaded, const Halide::Expr& channels, const TileShape& shape,
             const Halide::Target& target, const std::string& prefix = "");

    /// The total of one channel of the first row of the tile at (tile_x, tile_y).
    Halide::Expr total(const Halide::Expr& which) const;

    /// Defines `result`. `start` is the sum of the tiles before (tile_x, tile_y), for `channel`.
    void start_from(const Halide::Expr& start);

    /// Makes each block of the consumer a tile, and returns that loop.
    Halide::LoopLevel schedule(const Consumer& consumer) const;

    Halide::Var i{"i"}, slot{"slot"}, row{"row"}, tile_x{"tile_x"}, tile_y{"tile_y"}, x{"x"}, y{"y"};
    int width;
    Halide::Target target;
    Halide::Expr channels, channel;
    Halide::Func tile, run_starts, result;
    SlotScan across_runs;
    Halide::RDom walk;
};

}  // namespace bromide::halide
