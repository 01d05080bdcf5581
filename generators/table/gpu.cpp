#include "common/gpu_tiles.h"
#include "common/running_sums.h"
#include "common/samples.h"
#include "table/forms.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// Every channel count leaves a tile a multiple of this many pixels.
constexpr int pixel_batch = 8;

/// A block has a thread for each column of a tile.
struct Tiling {
    Var i{"i"}, j{"j"}, line{"line"}, tile_x{"tile_x"}, tile_y{"tile_y"};
    int width, rows;
    Expr channels;

    /// A line is one channel of one of a tile's rows.
    Expr lines() const { return rows * channels; }
    Expr batches() const { return width / pixel_batch / channels; }

    Expr in_line(const Expr& which, const Expr& pixel) const {
        return unsafe_promise_clamped(pixel * channels + which / rows, 0, width - 1);
    }

    /// Rows an odd number of words long let a warp walk 32 of them without bank conflicts.
    void keep_tile(Func tile, const LoopLevel& block) const {
        const int padding = std::max(1, 4 / tile.type().bytes());
        in_shared_memory(tile, block).bound(i, 0, width).bound(j, 0, rows).bound_storage(i, width + padding);
    }

    /// For a stage with a value for each line, or each column.
    void keep_row(Func stage, const LoopLevel& block) const {
        const Var turn("turn"), thread("thread");
        in_shared_memory(stage, block)
            .split(stage.args()[0], turn, thread, width, TailStrategy::GuardWithIf)
            .reorder(turn, thread)
            .gpu_threads(thread)
            .never_partition_all();
    }
};

/// A tile of the input, as `type`. One update serves tiles inside the image, and the other, which pays for
/// boundary checks, those at its edge.
struct LoadedTile {
    Func samples;
    int lanes;
    RDom inner, edge;

    LoadedTile(const Tiling& t, const Shifted& values, Type type, const std::string& name)
        : samples(name), lanes(gpu_lanes(type)) {
        const Expr left = t.tile_x * t.width, top = t.tile_y * t.rows;
        const Expr covered = values.covers(left, top, t.width, t.rows);
        samples(t.i, t.j, t.tile_x, t.tile_y) = undef(type);

        inner = RDom(0, lanes, 0, t.rows / lanes, 0, t.width, "inner");
        inner.where(covered);
        const Expr column = inner.z % (t.width / lanes) * lanes + inner.x;
        const Expr row = inner.z / (t.width / lanes) + inner.y * lanes;
        samples(column, row, t.tile_x, t.tile_y) = cast(type, values.inside(left + column, top + row));

        edge = RDom(0, 8, 0, t.rows / 8, 0, t.width, "edge");
        edge.where(!covered);
        const Expr edge_row = edge.y * 8 + edge.x;
        samples(edge.z, edge_row, t.tile_x, t.tile_y) =
            cast(type, values.anywhere(left + edge.z, top + edge_row));
    }

    void schedule(const Tiling& t, const LoopLevel& block) {
        t.keep_tile(samples, block);
        samples.update(0).allow_race_conditions().unroll(inner.y).gpu_threads(inner.z).never_partition_all();
        if (lanes > 1) {
            const RVar half("half"), lane("lane");
            samples.update(0).split(inner.x, half, lane, lanes / 2).unroll(half).vectorize(lane);
        }
        samples.update(1).unroll(edge.x).gpu_threads(edge.z).never_partition_all();
    }
};

/// The first pass over the input. For each tile, `edges` holds its column totals and then its line totals,
/// the latter summed down from the tile's top.
struct TileTotals {
    LoadedTile tile;
    Func column_totals{"column_totals"}, along_lines{"along_lines"}, line_totals{"line_totals"};
    Func line_sums{"line_sums"}, edges{"edges"};
    RDom along;

    TileTotals(const Tiling& t, const Shifted& values, Type sum_type)
        : tile(t, values, values.anywhere.type(), "first_reading"),
          along(0, pixel_batch, 0, t.batches(), "along") {
        const Expr zero = cast(sum_type, 0);
        const auto sample = [&](const Expr& i, const Expr& j) {
            return cast(sum_type, tile.samples(i, j, t.tile_x, t.tile_y));
        };
        along_lines(t.line, t.tile_x, t.tile_y) = zero;
        along_lines(t.line, t.tile_x, t.tile_y) +=
            sample(t.in_line(t.line, along.y * pixel_batch + along.x), t.line % t.rows);
        line_totals(t.line, t.tile_x, t.tile_y) = along_lines(t.line, t.tile_x, t.tile_y);

        Expr column = zero, lines_above = zero;
        for (int j = 0; j < t.rows; ++j) {
            column += sample(t.i, j);
            lines_above += select(j <= t.line % t.rows,
                                  line_totals(t.line / t.rows * t.rows + j, t.tile_x, t.tile_y), zero);
        }
        column_totals(t.i, t.tile_x, t.tile_y) = column;
        line_sums(t.line, t.tile_x, t.tile_y) = lines_above;
        edges(t.i, t.tile_x, t.tile_y) =
            select(t.i < t.width, column_totals(min(t.i, t.width - 1), t.tile_x, t.tile_y),
                   line_sums(max(t.i - t.width, 0), t.tile_x, t.tile_y));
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
        tile.schedule(t, LoopLevel(edges, block));
        for (const Func& stage : {column_totals, line_totals, line_sums}) {
            t.keep_row(stage, LoopLevel(edges, block));
        }
        along_lines.compute_at(line_totals, turn).update().unroll(along.x);
    }
};

/// The sums above each column of a tile, and then above each of its channels.
GpuCarries sums_above(const Tiling& t, const Func& edges, const Expr& tiles_down) {
    const Expr last_line = (t.i - t.width) * t.rows + t.rows - 1;
    const Expr entry = select(t.i < t.width, t.i, t.width + last_line);
    Func totals("stacked_totals");
    totals(t.i, t.tile_y, t.tile_x) =
        edges(unsafe_promise_clamped(entry, 0, t.width + t.lines() - 1), t.tile_x, t.tile_y);
    return {totals, tiles_down, "above"};
}

/// The table's values just left of each line of a tile.
GpuCarries sums_to_the_left(const Tiling& t, const Func& edges, const Func& above, const Expr& tiles_across) {
    Func totals("strip_totals");
    totals(t.line, t.tile_x, t.tile_y) =
        edges(t.width + t.line, t.tile_x, t.tile_y) + above(t.width + t.line / t.rows, t.tile_y, t.tile_x);
    return {totals, tiles_across, "left"};
}

/// The second pass: each tile is summed down and then across, from the sums that reach it.
struct TilePass {
    /// Small samples arrive in a tile of their own, whole words at a time. Others are summed in place.
    bool in_place;
    LoadedTile loaded;
    Func tile{"tile"}, result{"table"};
    RDom down, across;

    TilePass(const Tiling& t, const Shifted& values, const Func& above, const Func& left)
        : in_place(gpu_lanes(values.anywhere.type()) == 1),
          loaded(t, values, in_place ? above.type() : values.anywhere.type(), "second_reading"),
          down(0, t.rows, "down"),
          across({{0, pixel_batch}, {0, t.batches()}, {0, divide_up(t.lines(), t.width)}, {0, t.width}},
                 "across") {
        if (in_place) {
            tile = loaded.samples;
        } else {
            tile(t.i, t.j, t.tile_x, t.tile_y) = undef(above.type());
        }
        const auto cell = [&](const Expr& i, const Expr& j) { return tile(i, j, t.tile_x, t.tile_y); };
        cell(t.i, down) = select(down == 0, above(t.i, t.tile_y, t.tile_x), cell(t.i, max(down - 1, 0))) +
                          cast(above.type(), loaded.samples(t.i, down, t.tile_x, t.tile_y));

        const Expr any_line = across.z * t.width + across.w;
        across.where(any_line < t.lines());
        const Expr line = unsafe_promise_clamped(any_line, 0, t.lines() - 1);
        const Expr pixel = across.y * pixel_batch + across.x, row = any_line % t.rows;
        cell(t.in_line(line, pixel), row) +=
            select(pixel == 0, left(line, t.tile_x, t.tile_y), cell(t.in_line(line, max(pixel - 1, 0)), row));

        const Var x("x"), y("y");
        result(x, y) = tile(x % t.width, y % t.rows, x / t.width, y / t.rows);
    }

    void schedule(const Tiling& t, const Consumer& consumer) {
        const VarOrRVar tile_x = consumer.loop("tile_x"), tile_y = consumer.loop("tile_y"),
                        block = consumer.loop("block");
        const VarOrRVar column = consumer.loop("column"), row = consumer.loop("row");
        consumer.stage()
            .split(consumer.x, tile_x, column, t.width, TailStrategy::GuardWithIf)
            .split(consumer.y, tile_y, row, t.rows, TailStrategy::GuardWithIf)
            .reorder({row, column, tile_x, tile_y})
            .fuse(tile_x, tile_y, block)
            .gpu_blocks(block)
            .gpu_threads(column)
            .unroll(row)
            .never_partition_all();

        loaded.schedule(t, consumer.at(block));
        if (!in_place) {
            t.keep_tile(tile, consumer.at(block));
        }
        const int last = tile.num_update_definitions() - 1;
        tile.update(last - 1).reorder(down, t.i).unroll(down).gpu_threads(t.i).never_partition_all();
        tile.update(last)
            .allow_race_conditions()
            .unroll(across.x)
            .gpu_threads(across.w)
            .never_partition_all();
    }
};

}  // namespace

Block gpu_table(const Shifted& values, const Shape& shape, Type sum_type, const TableOptions& options) {
    Tiling t;
    t.width = options.tile_width;
    t.rows = options.tile_height;
    t.channels = shape.channels;

    TileTotals totals(t, values, sum_type);
    GpuCarries above = sums_above(t, totals.edges, divide_up(shape.height, t.rows));
    GpuCarries left =
        sums_to_the_left(t, totals.edges, above.before, divide_up(shape.row_samples(), t.width));
    TilePass pass(t, values, above.before, left.before);

    return {pass.result,
            {totals.column_totals, totals.line_sums, totals.edges, above.before, left.before, pass.tile},
            [=](const Consumer& consumer, const std::vector<Func>&) mutable {
                totals.schedule(t);
                above.schedule();
                left.schedule();
                pass.schedule(t, consumer);
            }};
}

}  // namespace bromide::halide
