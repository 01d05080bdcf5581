#include "one_pass/columns.h"

#include "common/tuning.h"

namespace bromide::halide {

using namespace Halide;

int tile_shared_bytes(int width, int rows, Type stored, Type sum) {
    const int sums = (width + max_channels) * (rows / run_rows + 1) + max_channels * rows;
    return (width + 2) * rows * stored.bytes() + sums * sum.bytes();
}

Tiles column_tiles(const Expr& row_samples, const Expr& height, int width, int rows, int threads, int period,
                   Type stored, Type sum) {
    checked_choice("pass_width", width, 16, most_block_threads, period);
    checked_choice("pass_threads", threads, width, most_block_threads, width);
    checked_choice("pass_rows", rows, run_rows, 1024, run_rows * (threads / width));
    require_shared_bytes("pass_width and pass_rows", tile_shared_bytes(width, rows, stored, sum));
    return {row_samples, height, width, rows, width, threads / width};
}

Func totals_of_runs(const Func& terms, Type sum) {
    const Var column("column"), run("run"), tile_x("tile_x"), tile_y("tile_y");
    Expr total = cast(sum, 0);
    for (int step = 0; step < run_rows; ++step) {
        total += cast(sum, terms(column, run * run_rows + step, tile_x, tile_y));
    }
    Func totals("run_totals");
    totals(column, run, tile_x, tile_y) = total;
    return totals;
}

ColumnScan::ColumnScan(const Tiles& t, const Func& terms, const Func& run_totals, LookBack& look_back)
    : tiles(t), later_runs(1, t.rows / run_rows - 1, "later_runs") {
    const int runs = t.rows / run_rows;
    run_ends(column, run, t.x, t.y) = run_totals(column, run, t.x, t.y);
    run_ends(column, later_runs, t.x, t.y) += run_ends(column, later_runs - 1, t.x, t.y);

    Func totals("column_totals");
    totals(column, t.x, t.y) = run_ends(column, runs - 1, t.x, t.y);
    const Func above = look_back.sums_above(totals, t.width, min(t.width, t.row_samples));

    const Var x("x"), y("y");
    const Expr own_column = x % t.width, own_run = y / run_rows % runs, tile_x = x / t.width,
               tile_y = y / t.rows;
    const Expr zero = cast(totals.type(), 0);
    Expr sum = above(own_column, tile_x, tile_y) +
               select(own_run > 0, run_ends(own_column, max(own_run - 1, 0), tile_x, tile_y), zero);
    // A run's rows are unrolled, so the selects fold away, and each row's sum builds on the one before.
    for (int step = 0; step < run_rows; ++step) {
        sum +=
            select(step <= y % run_rows, terms(own_column, own_run * run_rows + step, tile_x, tile_y), zero);
    }
    result(x, y) = sum;
}

LoopLevel ColumnScan::schedule(const Consumer& consumer) {
    const VarOrRVar tile_x = consumer.loop("tile_x"), tile_y = consumer.loop("tile_y"),
                    block = consumer.loop("block"), thread_x = consumer.loop("thread_x"),
                    thread_y = consumer.loop("thread_y"), turn = consumer.loop("turn"),
                    row = consumer.loop("row");
    consumer.stage()
        .split(consumer.x, tile_x, thread_x, tiles.width, TailStrategy::GuardWithIf)
        .split(consumer.y, tile_y, row, tiles.rows, TailStrategy::GuardWithIf)
        .split(row, turn, row, run_rows)
        .split(turn, turn, thread_y, tiles.threads_down)
        .reorder({row, turn, thread_x, thread_y, tile_x, tile_y})
        .fuse(tile_x, tile_y, block)
        .gpu_blocks(block)
        .gpu_threads(thread_x, thread_y)
        .unroll(row)
        .never_partition_all();

    const Var own_turn("own_turn"), own_thread("own_thread");
    in_shared_memory(run_ends, consumer.at(block))
        .bound(column, 0, tiles.width)
        .bound(run, 0, tiles.rows / run_rows)
        .split(run, own_turn, own_thread, tiles.threads_down)
        .reorder(own_turn, column, own_thread)
        .gpu_threads(column, own_thread)
        .never_partition_all();
    run_ends.update().unroll(later_runs).gpu_threads(column).never_partition_all();
    return consumer.at(block);
}

}  // namespace bromide::halide
