// The scan along rows on CUDA and OpenCL. A block takes a tile, and each of its threads sums a short run of
// pixels in that tile. A sample's result is then the sum within its run, plus the totals of the tile's
// earlier runs, plus the totals of the row's earlier tiles. Those last come from a kernel that runs first, so
// the input is read twice.

#include <memory>

#include "common/gpu_tiles.h"
#include "common/samples.h"
#include "common/tuning.h"
#include "scan/backends.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// A block has `slots` threads for each of its `rows`, and each thread sums `run` pixels in turn.
struct TileShape {
    int slots, rows, run;
};

/// For a stage with one value for each thread.
void schedule_slots(Func stage, const LoopLevel& block, const TileShape& shape) {
    const Var slot = stage.args()[0], row = stage.args()[1];
    in_shared_memory(stage, block)
        .bound(slot, 0, shape.slots)
        .bound(row, 0, shape.rows)
        .gpu_threads(slot, row)
        .never_partition_all();
}

/// Scans one value from each thread, in shared memory, along each row's `slots` and channel by channel. After
/// the first step a slot holds the sum of the last 4 values, after the second that of the last 16, and so on.
struct SlotScan {
    std::vector<Func> steps;

    SlotScan(const Func& values, int slots, const Expr& channels, const std::string& name) : steps{values} {
        const std::vector<Var> at = values.args();
        constexpr int radix = 4;
        for (int reach = 1; reach < slots; reach *= radix) {
            const Func last = steps.back();
            Expr total = last(at);
            for (int k = 1; k < radix && k * reach < slots; ++k) {
                const Expr from = at[0] - k * reach * channels;
                total += select(from >= 0, last(clamp(from, 0, slots - 1), at[1], at[2], at[3]),
                                cast(total.type(), 0));
            }
            steps.emplace_back(name);
            steps.back()(at) = total;
        }
    }

    void schedule(const LoopLevel& block, const TileShape& shape) const {
        for (const Func& step : steps) {
            schedule_slots(step, block, shape);
        }
    }
};

/// A block takes a tile of `slots` x `run` samples from each of a few rows. One kernel totals the tiles, and
/// another scans each tile, starting from the sum of the tiles before it. With one level, each block adds up
/// those totals for itself. With two, the totals are scanned by another TileScan, `upper`.
struct TileScan : TileShape {
    Var i{"i"}, slot{"slot"}, row{"row"}, tile_x{"tile_x"}, tile_y{"tile_y"}, x{"x"}, y{"y"};
    int width;
    Func strided_totals, totals, tile, run_starts, result;
    std::shared_ptr<SlotScan> across_strides, across_runs;
    std::shared_ptr<TileScan> upper;
    RDom walk;

    /// `levels` is 0 when every row fits one tile.
    TileScan(const Func& values, const Shape& shape, const TileShape& tiling, int levels,
             const Target& target, const std::string& prefix = "")
        : TileShape(tiling),
          width(slots * run),
          strided_totals(prefix + "strided_totals"),
          totals(prefix + "totals"),
          tile(prefix + "tile"),
          run_starts(prefix + "run_starts"),
          result(prefix + "scanned") {
        const Expr channels = shape.channels, zero = cast(values.type(), 0);
        const auto in_run = [&](const Expr& whose, const Expr& k) {
            const Expr channel = channel_of(whose, channels, target);
            const Expr index =
                unsafe_promise_clamped((whose - channel) * run + k * channels + channel, 0, width - 1);
            return tile(index, row, tile_x, tile_y);
        };
        tile(i, row, tile_x, tile_y) = values(tile_x * width + i, tile_y * rows + row);
        walk = RDom(1, run - 1, 0, slots, "walk");
        in_run(walk.y, walk.x) += in_run(walk.y, walk.x - 1);

        Func run_totals("run_totals");
        run_totals(slot, row, tile_x, tile_y) = Expr(in_run(slot, run - 1));
        across_runs = std::make_shared<SlotScan>(run_totals, slots, channels, prefix + "run_sums");
        const Expr runs_before =
            across_runs->steps.back()(clamp(slot - channels, 0, slots - 1), row, tile_x, tile_y);
        const Expr start = levels == 0 ? zero
                                       : start_of_tile(values, shape, levels,
                                                       channel_of(slot, channels, target), target, prefix);
        run_starts(slot, row, tile_x, tile_y) = select(slot >= channels, runs_before, zero) + start;

        const Expr within = x % width;
        const Expr own_run = cast<int>(cast<uint32_t>(pixel_of(within, channels, target)) / run);
        const Expr own_slot = unsafe_promise_clamped(
            own_run * channels + channel_of(x % slots, channels, target), 0, slots - 1);
        result(x, y) =
            tile(within, y % rows, x / width, y / rows) + run_starts(own_slot, y % rows, x / width, y / rows);
    }

    Expr start_of_tile(const Func& values, const Shape& shape, int levels, const Expr& channel,
                       const Target& target, const std::string& prefix) {
        const Expr channels = shape.channels, zero = cast(values.type(), 0);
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
        across_strides = std::make_shared<SlotScan>(strided_totals, slots, channels, prefix + "strided_sums");
        totals(i, tile_x, tile_y) = across_strides->steps.back()(slots - channels + i, 0, tile_x, tile_y);

        if (levels == 1) {
            const RDom earlier(0, tiles - 1, "earlier");
            const Expr total = total_of(channel, earlier, tile_y);
            return select(tiles > 1, sum(select(earlier < tile_x, total, zero)), zero);
        }
        Func flat_totals("flat_totals");
        flat_totals(x, y) = total_of(channel_of(x, channels, target), pixel_of(x, channels, target), y);
        upper = std::make_shared<TileScan>(flat_totals, Shape{last_needed + 1, shape.height, channels}, *this,
                                           levels - 1, target, "upper_");
        return select(tile_x > 0, upper->result(max(tile_x - 1, 0) * channels + channel, tile_y), zero);
    }
};

void schedule_tiles(TileScan s, const Consumer& consumer) {
    const VarOrRVar across = consumer.loop("across"), down = consumer.loop("down"),
                    block = consumer.loop("block");
    const VarOrRVar turn = consumer.loop("turn"), slot = consumer.loop("slot"), row = consumer.loop("row");
    consumer.stage()
        .split(consumer.x, across, turn, s.width, TailStrategy::GuardWithIf)
        .split(turn, turn, slot, s.slots, TailStrategy::GuardWithIf)
        .split(consumer.y, down, row, s.rows, TailStrategy::GuardWithIf)
        .reorder({turn, slot, row, across, down})
        .fuse(across, down, block)
        .gpu_blocks(block)
        .gpu_threads(slot, row)
        .unroll(turn)
        .never_partition_all();

    const Var k("k"), own_block("own_block");
    in_shared_memory(s.tile, consumer.at(block)).bound(s.i, 0, s.width).bound(s.row, 0, s.rows);
    s.tile.split(s.i, k, s.slot, s.slots)
        .reorder(k, s.slot)
        .unroll(k)
        .gpu_threads(s.slot, s.row)
        .never_partition_all();
    s.tile.update()
        .allow_race_conditions()
        .unroll(s.walk.x)
        .gpu_threads(s.walk.y, s.row)
        .never_partition_all();
    s.across_runs->schedule(consumer.at(block), s);
    schedule_slots(s.run_starts, consumer.at(block), s);

    if (s.across_strides) {
        s.totals.compute_root().fuse(s.tile_x, s.tile_y, own_block).gpu_blocks(own_block).gpu_threads(s.i);
        s.across_strides->schedule(LoopLevel(s.totals, own_block), s);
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
    const TileScan s(values, shape, tile_shape(values.type(), shape.channels, length, tuning), levels,
                     target);
    return {s.result, {s.tile, s.run_starts}, [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_tiles(s, consumer);
            }};
}

}  // namespace bromide::halide
