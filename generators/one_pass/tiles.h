#pragma once

#include <bromide/halide/block.h>

#include "common/gpu_tiles.h"
#include "common/samples.h"

namespace bromide::halide {

/// How a one-pass kernel cuts up its output. Each block takes a tile, in reading order.
struct Tiles {
    Halide::Expr row_samples, height;  ///< Of all that the tiles cover.
    int width, rows;                   ///< Of a tile.
    int threads_across, threads_down;  ///< Of a block.
    Halide::Var x{"tile_x"}, y{"tile_y"};

    int threads() const { return threads_across * threads_down; }
    Halide::Expr across() const { return divide_up(row_samples, width); }
    Halide::Expr down() const { return divide_up(height, rows); }

    /// Deals out the loop `item` of a stage to the threads of a block.
    void share_out(Halide::Stage stage, const Halide::Var& item) const {
        const Halide::Var turn("turn"), thread("thread"), thread_x("thread_x"), thread_y("thread_y");
        stage.split(item, turn, thread, threads(), Halide::TailStrategy::GuardWithIf)
            .split(thread, thread_y, thread_x, threads_across)
            .reorder(turn, thread_x, thread_y)
            .gpu_threads(thread_x, thread_y)
            .never_partition_all();
    }

    /// For a stage of (item, x, y): keeps `count` items for each tile in shared memory.
    void share_out(Halide::Func stage, const Halide::Expr& count, const Halide::LoopLevel& block) const {
        const Halide::Var item = stage.args().at(0);
        share_out(in_shared_memory(stage, block).bound(item, 0, count), item);
    }
};

}  // namespace bromide::halide
