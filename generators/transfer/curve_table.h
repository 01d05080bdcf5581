#pragma once

#include <bromide/halide/transfer.h>

#include "common/image_arguments.h"
#include "common/phases.h"
#include "common/samples.h"

// What the pipelines that look samples up in curves share.

namespace bromide::halide {

/// A table of float curves has a row for each of four channels. Three rows follow, with the curves' last
/// index, source_min and scale.
inline Curves curves_in(ImageInput& table) {
    const Halide::Func rows = table.read_inside();
    return {rows, table.row_samples(), per_sample(rows, max_channels), per_sample(rows, max_channels + 1),
            per_sample(rows, max_channels + 2)};
}

/// On a GPU, the bytes in 64-bit `words` as 32-bit levels. By way of vectors of bytes, the lookups would take
/// half as many instructions again.
inline Halide::Func wide_levels(const Halide::Func& words, const Halide::Expr& lead) {
    using namespace Halide;
    const Var x("x"), y("y");
    const Expr at = x + lead;
    const Expr level = cast<uint32_t>(words(at / 8, y) >> cast<uint32_t>(at % 8 * 8)) & 255;
    Func levels("levels");
    levels(x, y) = unsafe_promise_clamped(cast<int>(level), 0, 255);
    return levels;
}

/// Puts a table of (level, channel) for bytes into shared memory, where a warp's 32 lookups collide at most a
/// few times.
inline void share_byte_table(Halide::Func table, const Halide::LoopLevel& block, int block_threads) {
    const Halide::Var level = table.args().at(0), channel = table.args().at(1), turn("turn"),
                      thread("thread");
    table.compute_at(block)
        .store_in(Halide::MemoryType::GPUShared)
        .bound(level, 0, 256)
        .bound(channel, 0, max_channels)
        .split(level, turn, thread, std::min(256, block_threads), Halide::TailStrategy::GuardWithIf)
        .reorder(channel, turn, thread)
        .gpu_threads(thread)
        .unroll(turn)
        .unroll(channel);
}

}  // namespace bromide::halide
