// The table on a GPU, with no helpers, in four kernels. The first totals the columns and the rows of each
// tile. The second sums those totals down the image, and the third sums them across it, which gives the sums
// above and to the left of every tile. The fourth loads each tile into shared memory, and sums it down and
// then across from there.

#include <numeric>

#include "common/tuning.h"
#include "table/backends.h"
#include "table/tiling.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// The first pass's totals, in device memory. It starts at the bottom of the image, so that the second pass,
/// which starts at the top, finds its first rows still in L2.
struct Edges {
    TileTotals pass;
    Func stored{"edges"}, of_tile{"tile_edges"};

    Edges(const Tiling& t, TileTotals totals, const Expr& tiles_down, Type sum_type)
        : pass(std::move(totals)) {
        stored(t.i, t.tile_x, t.tile_y) = pass.totals(t.i, t.tile_x, tiles_down - 1 - t.tile_y);
        of_tile(t.i, t.tile_x, t.tile_y) = cast(sum_type, stored(t.i, t.tile_x, tiles_down - 1 - t.tile_y));
    }

    void schedule(const Tiling& t) {
        const Var block("block"), turn("turn"), thread("thread");
        stored.compute_root()
            .split(t.i, turn, thread, pass.threads, TailStrategy::GuardWithIf)
            .reorder(turn, thread)
            .gpu_threads(thread)
            .fuse(t.tile_x, t.tile_y, block)
            .gpu_blocks(block)
            .never_partition_all();
        if (is_fixed(t.channels)) {
            stored.bound(t.i, 0, t.width + t.lines()).unroll(turn);
        }
        pass.schedule(LoopLevel(stored, block));
    }
};

/// The sums above each column of a tile, and then above each of its channels.
GpuCarries sums_above(const Tiling& t, const Func& edges, const Expr& tiles_down, const CarryShape& shape) {
    const Expr last_line = (t.i - t.width) * t.rows + t.rows - 1;
    const Expr entry =
        unsafe_promise_clamped(select(t.i < t.width, t.i, t.width + last_line), 0, t.width + t.lines() - 1);
    Func totals("stacked_totals");
    totals(t.i, t.tile_y, t.tile_x) = edges(entry, t.tile_x, t.tile_y);
    return {totals, tiles_down, shape, "above"};
}

/// The table's values just left of each line of a tile.
GpuCarries sums_to_the_left(const Tiling& t, const Func& edges, const Func& above, const Expr& tiles_across,
                            const CarryShape& shape) {
    Func totals("strip_totals");
    totals(t.line, t.tile_x, t.tile_y) =
        edges(t.width + t.line, t.tile_x, t.tile_y) + above(t.width + t.line / t.rows, t.tile_y, t.tile_x);
    return {totals, tiles_across, shape, "left"};
}

/// The second pass: each tile is summed down and then across, from the sums that reach it.
struct TilePass {
    ColumnSums columns;
    Func result{"table"};
    RDom across;

    TilePass(const Tiling& t, const Shifted& values, const Func& above, const Func& left, const Expr& lead)
        : columns(t, values, above(t.i, t.tile_y, t.tile_x), "tile"),
          across({{0, t.pixel_batch}, {0, t.batches()}, {0, divide_up(t.lines(), t.width)}, {0, t.width}},
                 "across") {
        const Func& tile = columns.tile;
        const Expr line = across.z * t.width + across.w, pixel = across.y * t.pixel_batch + across.x;
        across.where(line < t.lines());
        const Expr start = left(unsafe_promise_clamped(line, 0, t.lines() - 1), t.tile_x, t.tile_y);
        t.on_line(tile, line, pixel) += select(pixel == 0, start, t.on_line(tile, line, max(pixel - 1, 0)));

        const Var x("x"), y("y");
        result(x, y) = tile((x + lead) % t.width, y % t.rows, (x + lead) / t.width, y / t.rows);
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

        columns.schedule(t, consumer.at(block));
        columns.tile.update(2)
            .allow_race_conditions()
            .unroll(across.x)
            .gpu_threads(across.w)
            .never_partition_all();
    }
};

void schedule_kernels(const Tiling& t, Edges edges, GpuCarries above, GpuCarries left, TilePass pass,
                      const Consumer& consumer) {
    edges.schedule(t);
    above.schedule();
    // Two blocks that write to one memory sector slow each other down.
    above.before.align_storage(above.a, 16);
    left.schedule();
    pass.schedule(t, consumer);
}

Tiling tiling_for(const Expr& channels, Type sum_type, bool by_patches, const TableTuning& tuning) {
    const int period = period_of(channels);
    const int usual_width = !by_patches || sum_type.bytes() > 4 ? 96 : period == 1 ? 128 : 192;
    const int width = checked_choice("tile_width", chosen_or(tuning.tile_width, usual_width), 24,
                                     most_block_threads, std::lcm(2, period));
    const int rows = checked_choice("tile_rows", tuning.tile_rows, 8, 128, 8);
    require_shared_bytes("tile_width and tile_rows", (width + 1 + max_channels) * rows * sum_type.bytes());
    return {width, rows, std::gcd(8, width / period), channels};
}

CarryShape carry_shape(const TableTuning& tuning) {
    const int lines = checked_choice("carry_lines", tuning.carry_lines, 4, 64);
    return {lines,
            checked_choice("carry_parts", tuning.carry_parts, 2, std::min(32, most_block_threads / lines)),
            checked_choice("carry_batch", tuning.carry_batch, 2, 32)};
}

}  // namespace

Block gpu_table(const Func& input, const Shape& shape, Type sum_type, const TableOptions& options) {
    const bool by_patches =
        options.words.defined() && is_fixed(shape.channels) && options.gpu.patch_rows != 0;
    const Tiling t = tiling_for(shape.channels, sum_type, by_patches, options.gpu);
    const CarryShape carries = carry_shape(options.gpu);

    // The input is moved down a row, and right by a pixel and the lead, with zeros coming in. Each sum then
    // includes its own pixel.
    const Expr right = shape.channels + options.lead, tiles_down = divide_up(shape.height + 1, t.rows);
    const Shifted values(input, shape, right, 1);
    Edges edges(t,
                by_patches ? totals_by_patches(t, options.words, input.type(), right,
                                               checked_choice("patch_rows", options.gpu.patch_rows, 2, 16))
                           : totals_by_columns(t, values, sum_type),
                tiles_down, sum_type);
    GpuCarries above = sums_above(t, edges.of_tile, tiles_down, carries);
    GpuCarries left = sums_to_the_left(t, edges.of_tile, above.before,
                                       divide_up(shape.row_samples() + right, t.width), carries);
    TilePass pass(t, values, above.before, left.before, options.lead);

    std::vector<Func> stages = edges.pass.stages;
    stages.insert(stages.end(), {edges.stored, above.before, left.before, pass.columns.tile});
    return {pass.result, stages, [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_kernels(t, edges, above, left, pass, consumer);
            }};
}

}  // namespace bromide::halide
