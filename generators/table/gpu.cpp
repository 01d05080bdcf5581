#include "common/running_sums.h"
#include "common/samples.h"
#include "table/forms.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// A warp's worth, so that a warp takes one channel of all of a tile's rows.
constexpr int tile_rows = 32;

/// Every channel count leaves a tile a multiple of this many pixels.
constexpr int pixel_batch = 8;

struct Tiling {
    Var i{"i"}, j{"j"}, line{"line"}, tile_x{"tile_x"}, tile_y{"tile_y"};
    int width;
    Expr channels;

    /// A line is one channel of one of a tile's rows.
    Expr lines() const { return tile_rows * channels; }
    Expr batches() const { return width / pixel_batch / channels; }

    Expr in_line(const Expr& which, const Expr& pixel) const {
        return unsafe_promise_clamped(pixel * channels + which / tile_rows, 0, width - 1);
    }

    /// A tile of running sums down the columns, from `start`.
    Func column_sums(const Func& values, const Expr& start, const std::string& name) const {
        const RDom down(0, tile_rows, "down");
        Func tile(name);
        tile(i, j, tile_x, tile_y) = undef(start.type());
        tile(i, down, tile_x, tile_y) =
            select(down == 0, start, tile(i, max(down - 1, 0), tile_x, tile_y)) +
            cast(start.type(), values(tile_x * width + i, tile_y * tile_rows + down));
        return tile;
    }

    /// A thread for each column. The odd row length lets a warp then walk 32 rows without bank conflicts.
    void schedule_columns(Func tile, const LoopLevel& block) const {
        tile.compute_at(block)
            .store_in(MemoryType::GPUShared)
            .bound(i, 0, width)
            .bound(j, 0, tile_rows)
            .bound_storage(i, width + 1);
        const RVar down = tile.rvars()[0];
        tile.update().reorder(down, i).unroll(down).gpu_threads(i).never_partition_all();
    }
};

/// The first pass over the input. For each tile, `edges` holds its column totals and then its line totals,
/// the latter summed down from the tile's top.
struct TileTotals {
    Func columns, line_totals{"line_totals"}, edges{"edges"};
    RDom along;

    TileTotals(const Tiling& t, const Func& values, Type sum_type)
        : columns(t.column_sums(values, cast(sum_type, 0), "tile_columns")),
          along(0, pixel_batch, 0, t.batches(), "along") {
        line_totals(t.line, t.tile_x, t.tile_y) = cast(sum_type, 0);
        line_totals(t.line, t.tile_x, t.tile_y) += columns(t.in_line(t.line, along.y * pixel_batch + along.x),
                                                           t.line % tile_rows, t.tile_x, t.tile_y);
        edges(t.i, t.tile_x, t.tile_y) =
            select(t.i < t.width, columns(min(t.i, t.width - 1), tile_rows - 1, t.tile_x, t.tile_y),
                   line_totals(max(t.i - t.width, 0), t.tile_x, t.tile_y));
    }

    void schedule(const Tiling& t) {
        const Var block("block"), turn("turn"), thread("thread");
        edges.compute_root()
            .split(t.i, turn, thread, t.width, TailStrategy::GuardWithIf)
            .reorder(turn, thread)
            .fuse(t.tile_x, t.tile_y, block)
            .gpu_blocks(block)
            .gpu_threads(thread)
            .never_partition_all();
        t.schedule_columns(columns, LoopLevel(edges, block));
        line_totals.in()
            .compute_at(edges, block)
            .split(t.line, turn, thread, t.width, TailStrategy::GuardWithIf)
            .reorder(turn, thread)
            .gpu_threads(thread)
            .never_partition_all();
        line_totals.compute_at(line_totals.in(), turn).update().unroll(along.x);
    }
};

/// The sums above each column of a tile, and then above each of its channels.
GpuCarries sums_above(const Tiling& t, const Func& edges, const Expr& tiles_down) {
    const Expr last_line = (t.i - t.width) * tile_rows + tile_rows - 1;
    const Expr entry = select(t.i < t.width, t.i, t.width + last_line);
    Func totals("column_totals");
    totals(t.i, t.tile_y, t.tile_x) =
        edges(unsafe_promise_clamped(entry, 0, t.width + t.lines() - 1), t.tile_x, t.tile_y);
    return {totals, tiles_down, "above"};
}

/// The table's values just left of each line of a tile.
GpuCarries sums_to_the_left(const Tiling& t, const Func& edges, const Func& above, const Expr& tiles_across) {
    Func totals("strip_totals");
    totals(t.line, t.tile_x, t.tile_y) =
        edges(t.width + t.line, t.tile_x, t.tile_y) + above(t.width + t.line / tile_rows, t.tile_y, t.tile_x);
    return {totals, tiles_across, "left"};
}

/// The second pass: each tile is summed down and then across, from the sums that reach it.
struct TilePass {
    Func tile, result{"table"};
    RDom across;

    TilePass(const Tiling& t, const Func& values, const Func& above, const Func& left)
        : tile(t.column_sums(values, above(t.i, t.tile_y, t.tile_x), "tile")),
          across({{0, pixel_batch}, {0, t.batches()}, {0, divide_up(t.lines(), t.width)}, {0, t.width}},
                 "across") {
        const Var x("x"), y("y");
        const Expr any_line = across.z * t.width + across.w;
        across.where(any_line < t.lines());
        const Expr line = unsafe_promise_clamped(any_line, 0, t.lines() - 1);
        const Expr pixel = across.y * pixel_batch + across.x, row = across.w % tile_rows;
        tile(t.in_line(line, pixel), row, t.tile_x, t.tile_y) +=
            select(pixel == 0, left(line, t.tile_x, t.tile_y),
                   tile(t.in_line(line, max(pixel - 1, 0)), row, t.tile_x, t.tile_y));
        result(x, y) = tile(x % t.width, y % tile_rows, x / t.width, y / tile_rows);
    }

    void schedule(const Tiling& t, const Consumer& consumer) {
        const VarOrRVar tile_x = consumer.loop("tile_x"), tile_y = consumer.loop("tile_y"),
                        block = consumer.loop("block");
        const VarOrRVar column = consumer.loop("column"), row = consumer.loop("row");
        consumer.stage()
            .split(consumer.x, tile_x, column, t.width, TailStrategy::GuardWithIf)
            .split(consumer.y, tile_y, row, tile_rows, TailStrategy::GuardWithIf)
            .reorder({row, column, tile_x, tile_y})
            .fuse(tile_x, tile_y, block)
            .gpu_blocks(block)
            .gpu_threads(column)
            .unroll(row)
            .never_partition_all();

        t.schedule_columns(tile, consumer.at(block));
        tile.update(1).allow_race_conditions().unroll(across.x).gpu_threads(across.w).never_partition_all();
    }
};

}  // namespace

Block gpu_table(const Func& values, const Shape& shape, Type sum_type, const TableOptions& options) {
    Tiling t;
    t.width = options.tile_width;
    t.channels = shape.channels;

    TileTotals totals(t, values, sum_type);
    GpuCarries above = sums_above(t, totals.edges, divide_up(shape.height, tile_rows));
    GpuCarries left =
        sums_to_the_left(t, totals.edges, above.before, divide_up(shape.row_samples(), t.width));
    TilePass pass(t, values, above.before, left.before);

    return {pass.result,
            {totals.columns, totals.line_totals, totals.edges, above.before, left.before, pass.tile},
            [=](const Consumer& consumer, const std::vector<Func>&) mutable {
                totals.schedule(t);
                above.schedule();
                left.schedule();
                pass.schedule(t, consumer);
            }};
}

}  // namespace bromide::halide
