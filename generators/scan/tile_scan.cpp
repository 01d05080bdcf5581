#include "scan/tile_scan.h"

#include "common/gpu_tiles.h"
#include "common/samples.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// For a stage with one value for each thread.
void schedule_slots(Func stage, const LoopLevel& block, const TileShape& shape) {
    const Var slot = stage.args()[0], row = stage.args()[1];
    in_shared_memory(stage, block)
        .bound(slot, 0, shape.slots)
        .bound(row, 0, shape.rows)
        .gpu_threads(slot, row)
        .never_partition_all();
}

}  // namespace

SlotScan::SlotScan(const Func& values, int slots, const Expr& channels, const std::string& name)
    : steps{values} {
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

void SlotScan::schedule(const LoopLevel& block, const TileShape& shape) const {
    for (const Func& step : steps) {
        schedule_slots(step, block, shape);
    }
}

TileScan::TileScan(const Func& loaded, const Expr& channels, const TileShape& shape, const Target& target,
                   const std::string& prefix)
    : TileShape(shape),
      width(slots * run),
      target(target),
      channels(channels),
      channel(channel_of(slot, channels, target)),
      tile(loaded),
      run_starts(prefix + "run_starts"),
      result(prefix + "scanned"),
      walk(1, run - 1, 0, slots, "walk") {
    const auto in_run = [&](const Expr& whose, const Expr& k) {
        const Expr its_channel = channel_of(whose, channels, target);
        const Expr index =
            unsafe_promise_clamped((whose - its_channel) * run + k * channels + its_channel, 0, width - 1);
        return tile(index, row, tile_x, tile_y);
    };
    in_run(walk.y, walk.x) += in_run(walk.y, walk.x - 1);

    Func run_totals("run_totals");
    run_totals(slot, row, tile_x, tile_y) = Expr(in_run(slot, run - 1));
    across_runs = SlotScan(run_totals, slots, channels, prefix + "run_sums");
}

Expr TileScan::total(const Expr& which) const {
    return across_runs.steps.back()(unsafe_promise_clamped(slots - channels + which, 0, slots - 1), 0, tile_x,
                                    tile_y);
}

void TileScan::start_from(const Expr& start) {
    const Expr runs_before =
        across_runs.steps.back()(clamp(slot - channels, 0, slots - 1), row, tile_x, tile_y);
    run_starts(slot, row, tile_x, tile_y) =
        select(slot >= channels, runs_before, cast(tile.type(), 0)) + start;

    // This is x % width, in a form that folds away once a thread's turns are unrolled.
    const Expr within = x / slots % run * slots + x % slots;
    const Expr own_run = cast<int>(cast<uint32_t>(pixel_of(within, channels, target)) / run);
    const Expr own_slot =
        unsafe_promise_clamped(own_run * channels + channel_of(x % slots, channels, target), 0, slots - 1);
    result(x, y) =
        tile(within, y % rows, x / width, y / rows) + run_starts(own_slot, y % rows, x / width, y / rows);
}

LoopLevel TileScan::schedule(const Consumer& consumer) const {
    const VarOrRVar across = consumer.loop("across"), down = consumer.loop("down"),
                    block = consumer.loop("block"), turn = consumer.loop("turn"),
                    thread_x = consumer.loop("slot"), thread_y = consumer.loop("row");
    consumer.stage()
        .split(consumer.x, across, turn, width, TailStrategy::GuardWithIf)
        .split(turn, turn, thread_x, slots, TailStrategy::GuardWithIf)
        .split(consumer.y, down, thread_y, rows, TailStrategy::GuardWithIf)
        .reorder({turn, thread_x, thread_y, across, down})
        .fuse(across, down, block)
        .gpu_blocks(block)
        .gpu_threads(thread_x, thread_y)
        .unroll(turn)
        .never_partition_all();

    Func samples = tile;
    in_shared_memory(samples, consumer.at(block)).bound(i, 0, width).bound(row, 0, rows);
    samples.update(samples.num_update_definitions() - 1)
        .allow_race_conditions()
        .unroll(walk.x)
        .gpu_threads(walk.y, row)
        .never_partition_all();
    across_runs.schedule(consumer.at(block), *this);
    schedule_slots(run_starts, consumer.at(block), *this);
    return consumer.at(block);
}

}  // namespace bromide::halide
