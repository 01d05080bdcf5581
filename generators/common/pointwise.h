#pragma once

#include <bromide/halide/block.h>

// Schedules for a stage in which each output sample depends on a few nearby input samples.

namespace bromide::halide {

/// Whether this is the stage in which ImageOutput stores 8- or 16-bit samples on a GPU, the only one that is
/// vectorized there. Other stages are not aligned, so vectors gain nothing, and at a row's end they would
/// need predicated vectors, which the OpenCL backend cannot emit.
inline bool stores_words(const Consumer& consumer) {
    return consumer.x.is_rvar;
}

enum class HostLoop {
    vectors,
    unrolled,  ///< For table lookups, where scalar loads beat building a vector lane by lane.
};

void schedule_pointwise_host(const Consumer& consumer, const Halide::Target& target, HostLoop loop);

/// For CUDA and OpenCL. `loads` are read for all of a thread's rows before its first store. Returns the
/// loop over blocks.
Halide::LoopLevel schedule_pointwise_gpu(const Consumer& consumer, const std::vector<Halide::Func>& loads,
                                         const PointwiseTuning& tuning = {});

void schedule_pointwise(const Consumer& consumer, const std::vector<Halide::Func>& loads,
                        const Halide::Target& target, const PointwiseTuning& tuning = {});

}  // namespace bromide::halide
