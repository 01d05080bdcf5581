#include "common/pointwise.h"

#include "common/samples.h"
#include "common/tuning.h"

namespace bromide::halide {

using namespace Halide;

void schedule_pointwise_host(const Consumer& consumer, const Target& target, HostLoop loop) {
    constexpr int rows_per_task = 16;
    const VarOrRVar step = consumer.loop("step"), lane = consumer.loop("lane");
    const VarOrRVar task = consumer.loop("task"), row = consumer.loop("row");

    Stage stage = consumer.stage();
    stage.split(consumer.y, task, row, rows_per_task, TailStrategy::GuardWithIf).parallel(task);
    if (loop == HostLoop::vectors) {
        // At least 16, so that a vector lines up with the rows of per-channel numbers in phases.h.
        const int lanes = std::max(16, target.natural_vector_size(consumer.func.type()));
        stage.split(consumer.x, step, lane, lanes, TailStrategy::GuardWithIf).vectorize(lane);
    } else {
        stage.split(consumer.x, step, lane, channel_period, TailStrategy::GuardWithIf).unroll(lane);
    }
}

LoopLevel schedule_pointwise_gpu(const Consumer& consumer, const std::vector<Func>& loads,
                                 const PointwiseTuning& tuning) {
    const int threads = checked_choice("block_threads", tuning.block_threads, 32, most_block_threads, 32);
    const int rows = checked_choice("thread_rows", tuning.thread_rows, 1, 32);
    const int widest = stores_words(consumer) ? gpu_lanes(consumer.func.type()) : 1;
    const int samples =
        checked_choice("thread_samples", chosen_or(tuning.thread_samples, widest), 1, 4 * widest);
    _halide_user_assert((samples & (samples - 1)) == 0)
        << "thread_samples must be a power of two, not " << samples;
    const int lanes = std::min(samples, widest), vectors = samples / lanes;
    const VarOrRVar across = consumer.loop("across"), down = consumer.loop("down");
    const VarOrRVar block = consumer.loop("block"), thread = consumer.loop("thread");
    const VarOrRVar lane = consumer.loop("lane"), row = consumer.loop("row"),
                    vector = consumer.loop("vector");

    // One block index, because CUDA limits the second to 65535.
    Stage stage = consumer.stage();
    stage.split(consumer.x, across, thread, threads * samples, TailStrategy::GuardWithIf)
        .split(thread, thread, lane, lanes, TailStrategy::GuardWithIf)
        .split(thread, thread, vector, vectors, TailStrategy::GuardWithIf)
        .split(consumer.y, down, row, rows, TailStrategy::GuardWithIf)
        .reorder({row, lane, vector, thread, across, down})
        .fuse(across, down, block)
        .gpu_blocks(block)
        .gpu_threads(thread)
        .unroll(row)
        .unroll(vector)
        .vectorize(lane)
        .never_partition_all();

    // A compiler cannot move a load above the guard of an earlier row's store. If the loads were left inline,
    // each would wait for the one before it.
    for (Func load : loads) {
        const Var x = load.args().at(0), y = load.args().at(1);
        load.compute_at(consumer.at(thread))
            .bound_extent(x, vectors)
            .bound_extent(y, rows)
            .unroll(x)
            .unroll(y);
    }
    return consumer.at(block);
}

void schedule_pointwise(const Consumer& consumer, const std::vector<Func>& loads, const Target& target,
                        const PointwiseTuning& tuning) {
    if (target.has_gpu_feature()) {
        schedule_pointwise_gpu(consumer, loads, tuning);
    } else {
        schedule_pointwise_host(consumer, target, HostLoop::vectors);
    }
}

}  // namespace bromide::halide
