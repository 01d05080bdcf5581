#include "common/gpu_tiles.h"
#include "common/running_sums.h"
#include "common/samples.h"
#include "table/forms.h"

// Four kernels: each tile's totals, their sums down and then across the image, and each tile's table.

namespace bromide::halide {

using namespace Halide;

namespace {

/// Every channel count leaves a tile a multiple of this many pixels wide.
constexpr int pixel_batch = 8;

/// A block has a thread for each column of a tile.
struct Tiling {
    static constexpr int width = 96;
    static constexpr int rows = 32;
    Var i{"i"}, j{"j"}, line{"line"}, tile_x{"tile_x"}, tile_y{"tile_y"};
    Expr channels;

    /// A line is one channel of one of a tile's rows.
    Expr lines() const { return rows * channels; }
    Expr batches() const { return width / pixel_batch / channels; }

    FuncRef on_line(const Func& tile, const Expr& which, const Expr& pixel) const {
        return tile(unsafe_promise_clamped(pixel * channels + which / rows, 0, width - 1), which % rows,
                    tile_x, tile_y);
    }
};

/// A tile of running sums down the columns, from `start`.
struct ColumnSums {
    Func tile;
    RDom inner{0, Tiling::rows, "inner"}, edge{0, Tiling::rows, "edge"};

    ColumnSums(const Tiling& t, const Shifted& values, const Expr& start, const std::string& name)
        : tile(name) {
        const Expr left = t.tile_x * Tiling::width, top = t.tile_y * Tiling::rows;
        const auto sum_down = [&](const RDom& row, const Func& samples) {
            tile(t.i, row, t.tile_x, t.tile_y) =
                select(row == 0, start, tile(t.i, max(row - 1, 0), t.tile_x, t.tile_y)) +
                cast(start.type(), samples(left + t.i, top + row));
        };
        tile(t.i, t.j, t.tile_x, t.tile_y) = undef(start.type());

        // Only tiles at the image's edge pay for boundary checks.
        const Expr covered = values.covers(left, top, Tiling::width, Tiling::rows);
        inner.where(covered);
        edge.where(!covered);
        sum_down(inner, values.inside);
        sum_down(edge, values.anywhere);
    }

    /// An odd row length lets a warp then walk 32 rows without bank conflicts.
    void schedule(const Tiling& t, const LoopLevel& block) {
        const RVar batch("batch"), row("row");
        in_shared_memory(tile, block)
            .bound(t.i, 0, Tiling::width)
            .bound(t.j, 0, Tiling::rows)
            .bound_storage(t.i, Tiling::width + 1);
        tile.update(0).reorder(inner, t.i).unroll(inner).gpu_threads(t.i).never_partition_all();
        tile.update(1)
            .reorder(edge, t.i)
            .split(edge, batch, row, 8)
            .unroll(row)
            .gpu_threads(t.i)
            .never_partition_all();
    }
};

/// The first pass over the input. For each tile, `edges` holds its column totals and then its line totals,
/// the latter summed down from the tile's top.
struct TileTotals {
    ColumnSums columns;
    Func along_lines{"along_lines"}, line_totals{"line_totals"}, edges{"edges"};
    RDom along;

    TileTotals(const Tiling& t, const Shifted& values, Type sum_type)
        : columns(t, values, cast(sum_type, 0), "tile_columns"),
          along(0, pixel_batch, 0, t.batches(), "along") {
        along_lines(t.line, t.tile_x, t.tile_y) = cast(sum_type, 0);
        along_lines(t.line, t.tile_x, t.tile_y) +=
            t.on_line(columns.tile, t.line, along.y * pixel_batch + along.x);
        line_totals(t.line, t.tile_x, t.tile_y) = along_lines(t.line, t.tile_x, t.tile_y);
        edges(t.i, t.tile_x, t.tile_y) =
            select(t.i < Tiling::width,
                   columns.tile(min(t.i, Tiling::width - 1), Tiling::rows - 1, t.tile_x, t.tile_y),
                   line_totals(max(t.i - Tiling::width, 0), t.tile_x, t.tile_y));
    }

    void schedule(const Tiling& t) {
        const Var block("block"), turn("turn"), thread("thread");
        const auto share_out = [&](Func& stage, const Var& entry) -> Func& {
            return stage.split(entry, turn, thread, Tiling::width, TailStrategy::GuardWithIf)
                .reorder(turn, thread)
                .gpu_threads(thread)
                .never_partition_all();
        };
        share_out(edges.compute_root(), t.i)
            .fuse(t.tile_x, t.tile_y, block)
            .gpu_blocks(block)
            .never_partition(block);
        columns.schedule(t, LoopLevel(edges, block));
        share_out(in_shared_memory(line_totals, LoopLevel(edges, block)), t.line);
        along_lines.compute_at(line_totals, turn).update().unroll(along.x);
    }
};

/// The sums above each column of a tile, and then above each of its channels.
GpuCarries sums_above(const Tiling& t, const Func& edges, const Expr& tiles_down) {
    const Expr last_line = (t.i - Tiling::width) * Tiling::rows + Tiling::rows - 1;
    const Expr entry = unsafe_promise_clamped(select(t.i < Tiling::width, t.i, Tiling::width + last_line), 0,
                                              Tiling::width + t.lines() - 1);
    Func totals("stacked_totals");
    totals(t.i, t.tile_y, t.tile_x) = edges(entry, t.tile_x, t.tile_y);
    return {totals, tiles_down, "above"};
}

/// The table's values just left of each line of a tile.
GpuCarries sums_to_the_left(const Tiling& t, const Func& edges, const Func& above, const Expr& tiles_across) {
    Func totals("strip_totals");
    totals(t.line, t.tile_x, t.tile_y) = edges(Tiling::width + t.line, t.tile_x, t.tile_y) +
                                         above(Tiling::width + t.line / Tiling::rows, t.tile_y, t.tile_x);
    return {totals, tiles_across, "left"};
}

/// The second pass: each tile is summed down and then across, from the sums that reach it.
struct TilePass {
    ColumnSums columns;
    Func result{"table"};
    RDom across;

    TilePass(const Tiling& t, const Shifted& values, const Func& above, const Func& left)
        : columns(t, values, above(t.i, t.tile_y, t.tile_x), "tile"),
          across({{0, pixel_batch},
                  {0, t.batches()},
                  {0, divide_up(t.lines(), Tiling::width)},
                  {0, Tiling::width}},
                 "across") {
        const Func& tile = columns.tile;
        const Expr line = across.z * Tiling::width + across.w, pixel = across.y * pixel_batch + across.x;
        across.where(line < t.lines());
        const Expr start = left(unsafe_promise_clamped(line, 0, t.lines() - 1), t.tile_x, t.tile_y);
        t.on_line(tile, line, pixel) += select(pixel == 0, start, t.on_line(tile, line, max(pixel - 1, 0)));

        const Var x("x"), y("y");
        result(x, y) = tile(x % Tiling::width, y % Tiling::rows, x / Tiling::width, y / Tiling::rows);
    }

    void schedule(const Tiling& t, const Consumer& consumer) {
        const VarOrRVar tile_x = consumer.loop("tile_x"), tile_y = consumer.loop("tile_y"),
                        block = consumer.loop("block");
        const VarOrRVar column = consumer.loop("column"), row = consumer.loop("row");
        consumer.stage()
            .split(consumer.x, tile_x, column, Tiling::width, TailStrategy::GuardWithIf)
            .split(consumer.y, tile_y, row, Tiling::rows, TailStrategy::GuardWithIf)
            .reorder({row, column, tile_x, tile_y})
            .fuse(tile_x, tile_y, block)
            .gpu_blocks(block)
            .gpu_threads(column)
            .unroll(row)
            .never_partition_all();

        columns.schedule(t, consumer.at(block));
        columns.tile.update(2)
            .allow_race_conditions()
            .unroll(across.x)
            .gpu_threads(across.w)
            .never_partition_all();
    }
};

}  // namespace

Block gpu_table(const Shifted& values, const Shape& shape, Type sum_type) {
    Tiling t;
    t.channels = shape.channels;

    TileTotals totals(t, values, sum_type);
    GpuCarries above = sums_above(t, totals.edges, divide_up(shape.height, Tiling::rows));
    GpuCarries left =
        sums_to_the_left(t, totals.edges, above.before, divide_up(shape.row_samples(), Tiling::width));
    TilePass pass(t, values, above.before, left.before);

    return {
        pass.result,
        {totals.columns.tile, totals.line_totals, totals.edges, above.before, left.before, pass.columns.tile},
        [=](const Consumer& consumer, const std::vector<Func>&) mutable {
            totals.schedule(t);
            above.schedule();
            left.schedule();
            pass.schedule(t, consumer);
        }};
}

}  // namespace bromide::halide
