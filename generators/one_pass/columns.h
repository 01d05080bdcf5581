#pragma once

#include "one_pass/look_back.h"

// What the one-pass table and the one-pass scan along y share. A block has a thread for each column of its
// tile, or several, which take turns at the column's runs.

namespace bromide::halide {

/// A thread sums this many rows of a column in its registers.
constexpr int run_rows = 16;

/// The most shared memory that a block needs, if it keeps its tile as `stored`.
int tile_shared_bytes(int width, int rows, Halide::Type stored, Halide::Type sum);

/// Checks a one-pass kernel's parameters. The width must be a multiple of `period`.
Tiles column_tiles(const Halide::Expr& row_samples, const Halide::Expr& height, int width, int rows,
                   int threads, int period, Halide::Type stored, Halide::Type sum);

/// result(x, y) is the running sum of `terms` down the whole image. terms(column, row, tile_x, tile_y) is
/// read once, and run_totals(column, run, tile_x, tile_y) is its total over a run.
struct ColumnScan {
    ColumnScan(const Tiles& tiles, const Halide::Func& terms, const Halide::Func& run_totals,
               LookBack& look_back);

    /// Makes each block of the consumer a tile, and returns that loop.
    Halide::LoopLevel schedule(const Consumer& consumer);

    Tiles tiles;
    Halide::Var column{"column"}, run{"run"};
    Halide::Func run_ends{"run_ends"}, result{"scanned"};
    Halide::RDom later_runs;
};

/// The total of each run of a Func of (column, row, tile_x, tile_y), in the type `sum`.
Halide::Func totals_of_runs(const Halide::Func& terms, Halide::Type sum);

}  // namespace bromide::halide
