// A block sums its tile across, in shared memory, and looks back for the sums of the tiles to its left. That
// gives the running sums along the image's whole rows. It then sums those down, and looks back for the sums
// of the tiles above it. Blocks of the same kernel publish both.

#include "table/one_pass.h"

#include <numeric>

#include "one_pass/columns.h"
#include "one_pass/loaded_tile.h"
#include "one_pass/prefetch.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// The sums across a tile are kept in the narrowest type that holds them. A tile can then be larger, and has
/// fewer totals to publish for each sample.
Type stored_type(Type summand, Type sum, int tile_width) {
    const bool fits_twice_the_bits = summand.is_uint() && summand.bits() < sum.bits() && tile_width <= 256;
    return fits_twice_the_bits ? summand.widen() : sum;
}

Tiles tiles_for(const Shape& shape, const Expr& right, Type summand, Type sum, const OnePassTuning& tuning) {
    const int period = period_of(shape.channels);
    const int width = chosen_or(tuning.width, period % 3 == 0 ? 192 : 128);
    const Type stored = stored_type(summand, sum, width);
    const bool is_wide = width > 128;
    int usual_rows = is_wide ? 64 : 128;
    while (usual_rows > run_rows && tile_shared_bytes(width, usual_rows, stored, sum) > most_shared_bytes) {
        usual_rows -= usual_rows > 2 * run_rows ? 2 * run_rows : run_rows;
    }
    const int rows = chosen_or(tuning.rows, usual_rows);
    const int threads = chosen_or(tuning.threads, !is_wide && rows % (2 * run_rows) == 0 ? 2 * width : width);
    return column_tiles(shape.row_samples() + right, shape.height + 1, width, rows, threads,
                        std::lcm(4, period), stored, sum);
}

/// Running sums along the image's rows: terms(column, row, tile_x, tile_y), and their totals over each run.
struct RowScan {
    LoadedTile tile;
    Expr channels;
    Var channel{"channel"}, run{"run"};
    Func left_runs{"left_runs"}, terms{"row_sums"}, run_totals{"row_sum_runs"};
    RDom across;

    RowScan(const Tiles& t, const Shifted& values, const Expr& channels, Type sum, const Target& target,
            const Prefetch& prefetch, LookBack& look_back)
        : tile(t, values, stored_type(values.anywhere.type(), sum, t.width)), channels(channels) {
        // A line is one channel of one row. A thread walks along it in batches, whose loads overlap.
        const int batch = std::gcd(16, t.width / period_of(channels));
        const Expr lines = t.rows * channels;
        across = RDom({{0, batch},
                       {0, t.width / batch / channels},
                       {0, divide_up(lines, t.threads())},
                       {0, t.threads_across},
                       {0, t.threads_down}},
                      "across");
        const Expr own_line = across[2] * t.threads() + across[4] * t.threads_across + across[3];
        across.where(own_line < lines);
        const auto on_line = [&](const Expr& pixel) {
            return tile.samples(unsafe_promise_clamped(pixel * channels + own_line / t.rows, 0, t.width - 1),
                                own_line % t.rows, t.x, t.y);
        };
        const Expr pixel = across.y * batch + across.x;
        on_line(pixel) += select(pixel > 0, on_line(max(pixel - 1, 0)), cast(tile.samples.type(), 0));

        // Here the lines go row by row, so that those below the image come last.
        const Var line("line");
        const Expr line_row = unsafe_promise_clamped(pixel_of(line, channels, target), 0, t.rows - 1);
        const Expr line_end = t.width - channels + channel_of(line, channels, target);
        Func totals("line_totals");
        totals(line, t.x, t.y) = prefetch.then(cast(sum, tile.samples(line_end, line_row, t.x, t.y)));
        const Func before = look_back.sums_to_the_left(totals, lines, min(t.rows, t.height) * channels);
        Func left("left");
        left(channel, tile.row, t.x, t.y) =
            before(unsafe_promise_clamped(tile.row * channels + channel, 0, lines - 1), t.x, t.y);
        left_runs(channel, run, t.x, t.y) = totals_of_runs(left, sum)(channel, run, t.x, t.y);

        const Expr own_channel = channel_of(tile.column, channels, target);
        terms(tile.column, tile.row, t.x, t.y) =
            cast(sum, tile.samples(tile.column, tile.row, t.x, t.y)) + left(own_channel, tile.row, t.x, t.y);
        run_totals(tile.column, run, t.x, t.y) =
            totals_of_runs(tile.samples, sum)(tile.column, run, t.x, t.y) +
            left_runs(own_channel, run, t.x, t.y);
    }

    void schedule(const LoopLevel& block) {
        const Tiles& t = tile.tiles;
        tile.schedule(block);
        // With an odd number of words in a row, the threads that walk along the rows use different banks.
        tile.samples.bound_storage(tile.column, t.width + std::max(1, 4 / tile.samples.type().bytes()));
        tile.samples.update(2)
            .allow_race_conditions()
            .unroll(across.x)
            .gpu_threads(across[3], across[4])
            .never_partition_all();

        const Var item("item");
        in_shared_memory(left_runs, block)
            .bound(channel, 0, channels)
            .bound(run, 0, t.rows / run_rows)
            .reorder(run, channel)
            .fuse(run, channel, item);
        t.share_out(left_runs, item);
    }
};

void schedule_kernel(RowScan rows, ColumnScan columns, LookBack look_back, const Prefetch& prefetch,
                     const Consumer& consumer) {
    const LoopLevel block = columns.schedule(consumer);
    rows.schedule(block);
    look_back.schedule(block);
    prefetch.schedule(block);
}

}  // namespace

Block one_pass_table(const Func& input, const Func& summands, const Shape& shape, Type sum_type,
                     const Expr& lead, const Target& target, const OnePassTuning& tuning) {
    // The input is moved down a row, and right by a pixel and the lead, with zeros coming in. Each sum then
    // includes its own pixel.
    const Expr right = shape.channels + lead;
    const Tiles tiles = tiles_for(shape, right, summands.type(), sum_type, tuning);
    const Prefetch prefetch(input, shape, tiles, tuning.prefetch_bytes);
    LookBack look_back(tiles, LookBack::By::thread);
    const RowScan rows(tiles, Shifted(summands, shape, right, 1), shape.channels, sum_type, target, prefetch,
                       look_back);
    const ColumnScan columns(tiles, rows.terms, rows.run_totals, look_back);

    const Var x("x"), y("y");
    Func result("table");
    result(x, y) = columns.result(x + lead, y);
    return {result, {}, [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_kernel(rows, columns, look_back, prefetch, consumer);
            }};
}

}  // namespace bromide::halide
