#pragma once

#include <bromide/halide/block.h>

#include "common/tuning.h"

namespace bromide::halide {

/// For CUDA and OpenCL, where a sample gathers from several places or from wider samples: neighbouring
/// threads take neighbouring samples, so that their loads coalesce. `consumer` stores `value`, which must be
/// safe to compute outside the view. A thread works out all of its `rows` before its first store.
inline void schedule_sample_threads(const Consumer& consumer, Halide::Func value, int rows,
                                    const BlockThreads& threads) {
    using Halide::TailStrategy;
    const Halide::VarOrRVar across = consumer.loop("across"), down = consumer.loop("down");
    const Halide::VarOrRVar block = consumer.loop("block"), thread = consumer.loop("thread");
    const Halide::VarOrRVar row = consumer.loop("row");

    // One block index, because CUDA limits the second to 65535.
    consumer.stage()
        .split(consumer.x, across, thread, threads.checked(), TailStrategy::GuardWithIf)
        .split(consumer.y, down, row, rows, TailStrategy::GuardWithIf)
        .reorder({row, thread, across, down})
        .fuse(across, down, block)
        .gpu_blocks(block)
        .gpu_threads(thread)
        .unroll(row)
        .never_partition_all();

    const Halide::Var x = value.args().at(0), y = value.args().at(1);
    value.compute_at(consumer.at(thread)).bound_extent(x, 1).bound_extent(y, rows).unroll(y);
}

}  // namespace bromide::halide
