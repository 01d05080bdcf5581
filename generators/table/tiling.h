#pragma once

#include <bromide/halide/table.h>

#include "common/running_sums.h"

// What a GPU table's two passes over the input share.

namespace bromide::halide {

/// A block has a thread for each column of a tile.
struct Tiling {
    int width;
    int rows;
    int pixel_batch;  ///< Every channel count leaves a tile a multiple of this many pixels wide.
    Halide::Expr channels;
    Halide::Var i{"i"}, j{"j"}, line{"line"}, tile_x{"tile_x"}, tile_y{"tile_y"};

    /// A line is one channel of one of a tile's rows.
    Halide::Expr lines() const { return rows * channels; }
    Halide::Expr batches() const { return width / pixel_batch / channels; }

    Halide::FuncRef on_line(const Halide::Func& tile, const Halide::Expr& which,
                            const Halide::Expr& pixel) const {
        return tile(Halide::unsafe_promise_clamped(pixel * channels + which / rows, 0, width - 1),
                    which % rows, tile_x, tile_y);
    }
};

/// A tile of running sums down the columns, from `start`.
struct ColumnSums {
    ColumnSums(const Tiling& t, const Shifted& values, const Halide::Expr& start, const std::string& name);
    void schedule(const Tiling& t, const Halide::LoopLevel& block);

    Halide::Func tile;
    Halide::RDom inner, edge;
};

/// The first pass. For each tile, totals(i, tile_x, tile_y) is its column totals and then its line totals,
/// the latter summed down from the tile's top.
struct TileTotals {
    Halide::Func totals;
    std::vector<Halide::Func> stages;
    int threads;
    std::function<void(const Halide::LoopLevel& block)> schedule;
};

/// A thread sums a column, and then a line.
TileTotals totals_by_columns(const Tiling& t, const Shifted& values, Halide::Type sum_type);

/// A thread sums a patch in its registers, which takes a third of the instructions. `words` is as in
/// TableOptions, and the image starts `right` samples into its first word.
TileTotals totals_by_patches(const Tiling& t, const Halide::Func& words, Halide::Type sample,
                             const Halide::Expr& right, int patch_rows);

}  // namespace bromide::halide
