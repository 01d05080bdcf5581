// The scan along rows on a GPU, with no helpers. tile_scan.h sums each tile. The totals of a row's earlier
// tiles come from a kernel that runs first, so the input is read twice.

#include <memory>

#include "common/samples.h"
#include "common/tuning.h"
#include "scan/backends.h"
#include "scan/tile_scan.h"

namespace bromide::halide {

using namespace Halide;

namespace {

Func tiles_of(const Func& values, const TileShape& shape, const std::string& name) {
    const Var i("i"), row("row"), tile_x("tile_x"), tile_y("tile_y");
    Func tile(name);
    tile(i, row, tile_x, tile_y) = values(tile_x * (shape.slots * shape.run) + i, tile_y * shape.rows + row);
    return tile;
}

/// One kernel totals the tiles, and another scans each tile, starting from the sum of the tiles before it.
/// With one level, each block adds up those totals for itself. With two, the totals are scanned by another
/// TwoPassScan, `upper`.
struct TwoPassScan : TileScan {
    Func strided_totals, totals;
    SlotScan across_strides;
    std::shared_ptr<TwoPassScan> upper;

    /// `levels` is 0 when every row fits one tile.
    TwoPassScan(const Func& values, const Shape& shape, const TileShape& tiling, int levels,
                const Target& target, const std::string& prefix = "")
        : TileScan(tiles_of(values, tiling, prefix + "tile"), shape.channels, tiling, target, prefix),
          strided_totals(prefix + "strided_totals"),
          totals(prefix + "totals") {
        start_from(levels == 0 ? cast(values.type(), 0) : start_of_tile(values, shape, levels, prefix));
    }

    Expr start_of_tile(const Func& values, const Shape& shape, int levels, const std::string& prefix) {
        const Expr zero = cast(values.type(), 0);
        const Expr tiles = divide_up(shape.row_samples(), width);

        // Tiles are totalled from the row's end, so that its start is still in L2 when the scan begins.
        const Expr last_needed = max(tiles - 2, 0);
        // If a row fits one tile, no totals are needed. The kernel still runs, but reads only the first row.
        const Expr last_line = select(tiles > 1, shape.height - 1, 0);
        const auto total_of = [&](const Expr& which, const Expr& position, const Expr& line) {
            return totals(which, last_needed - clamp(position, 0, last_needed), min(line, last_line));
        };

        // Samples `slots` apart are of one channel, and a warp reads them side by side.
        Expr strided = zero;
        for (int k = 0; k < run; ++k) {
            strided += values((last_needed - tile_x) * width + k * slots + slot, tile_y);
        }
        strided_totals(slot, row, tile_x, tile_y) = strided;
        across_strides = SlotScan(strided_totals, slots, channels, prefix + "strided_sums");
        totals(i, tile_x, tile_y) = across_strides.steps.back()(slots - channels + i, 0, tile_x, tile_y);

        if (levels == 1) {
            const RDom earlier(0, tiles - 1, "earlier");
            const Expr total = total_of(channel, earlier, tile_y);
            return select(tiles > 1, sum(select(earlier < tile_x, total, zero)), zero);
        }
        Func flat_totals("flat_totals");
        flat_totals(x, y) = total_of(channel_of(x, channels, target), pixel_of(x, channels, target), y);
        upper = std::make_shared<TwoPassScan>(flat_totals, Shape{last_needed + 1, shape.height, channels},
                                              *this, levels - 1, target, "upper_");
        return select(tile_x > 0, upper->result(max(tile_x - 1, 0) * channels + channel, tile_y), zero);
    }
};

void schedule_tiles(TwoPassScan s, const Consumer& consumer) {
    s.schedule(consumer);
    const Var k("k");
    s.tile.split(s.i, k, s.slot, s.slots)
        .reorder(k, s.slot)
        .unroll(k)
        .gpu_threads(s.slot, s.row)
        .never_partition_all();
    if (s.totals.defined()) {
        const Var own_block("own_block");
        s.totals.compute_root().fuse(s.tile_x, s.tile_y, own_block).gpu_blocks(own_block).gpu_threads(s.i);
        s.across_strides.schedule(LoopLevel(s.totals, own_block), s);
    }
    if (s.upper) {
        schedule_tiles(*s.upper, s.upper->result.compute_root());
    }
}

/// A thread takes several rows, so that it can wait for their loads together.
void schedule_narrow(Func sums, const RDom& back, const Consumer& consumer, int threads, int rows) {
    const Var x = sums.args().at(0), y = sums.args().at(1);
    const VarOrRVar group = consumer.loop("group"), row = consumer.loop("row"), all = consumer.loop("all");
    const VarOrRVar block = consumer.loop("block"), thread = consumer.loop("thread");
    consumer.stage()
        .split(consumer.y, group, row, rows, TailStrategy::GuardWithIf)
        .reorder({row, consumer.x, group})
        .fuse(consumer.x, group, all)
        .gpu_tile(all, block, thread, threads, TailStrategy::GuardWithIf)
        .unroll(row)
        .never_partition_all();
    sums.compute_at(consumer.at(thread)).bound_extent(x, 1).bound_extent(y, rows).unroll(y);
    sums.update().reorder(y, back.x).unroll(y);
}

/// For rows too short to be worth tiles. Each thread adds up all the pixels to its left, which its neighbours
/// have brought into the cache.
Block narrow_scan(const Func& values, const Shape& shape, const ScanTuning& tuning) {
    const int threads =
        checked_choice("block_threads", chosen_or(tuning.block_threads, 256), 32, most_block_threads, 32);
    const int rows = checked_choice("run", chosen_or(tuning.run, 8), 1, 32);
    const Var x("x"), y("y");
    RDom back(0, shape.width, "back");
    back.where(back * shape.channels <= x);
    Func sums("sums"), result("scanned");
    sums(x, y) = cast(values.type(), 0);
    sums(x, y) += values(x - back * shape.channels, y);
    result(x, y) = sums(x, y);
    return {result, {sums}, [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_narrow(sums, back, consumer, threads, rows);
            }};
}

TileShape tile_shape(Type type, const Expr& channels, RowLength length, const ScanTuning& tuning) {
    const int period = period_of(channels);
    const int threads =
        checked_choice("block_threads", chosen_or(tuning.block_threads, 192), 48, most_block_threads, period);
    const int run = checked_choice("run", chosen_or(tuning.run, 15), 4, 63);
    // Besides its run, a thread needs two values in shared memory: each step of the SlotScan reads one and
    // writes the other.
    require_shared_bytes("block_threads and run", threads * (run + 2) * type.bytes());
    if (length > RowLength::small) {
        return {threads, 1, run};
    }
    const int longest_row =
        length == RowLength::tiny ? detail::scan_rows::tiny_samples : detail::scan_rows::small_samples;
    const int slots = (longest_row + run * period - 1) / (run * period) * period;
    checked_choice("block_threads, at this run,", threads, slots, most_block_threads);
    return {slots, threads / slots, run};
}

}  // namespace

Block gpu_scan_x(const Func& values, const Shape& shape, const Target& target, RowLength length,
                 const ScanTuning& tuning) {
    if (length == RowLength::narrow) {
        return narrow_scan(values, shape, tuning);
    }
    const int levels = length == RowLength::longest ? 2 : length == RowLength::medium ? 1 : 0;
    const TwoPassScan s(values, shape, tile_shape(values.type(), shape.channels, length, tuning), levels,
                        target);
    return {s.result, {s.tile, s.run_starts}, [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_tiles(s, consumer);
            }};
}

}  // namespace bromide::halide
