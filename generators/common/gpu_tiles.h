#pragma once

#include <Halide.h>

namespace bromide::halide {

/// Keeps one tile of `stage` in a block's shared memory. The stage's last two variables choose the tile.
/// Behind a guarded edge Halide cannot see that a block needs only one, and would loop over them.
inline Halide::Func& in_shared_memory(Halide::Func& stage, const Halide::LoopLevel& block) {
    const std::vector<Halide::Var> variables = stage.args();
    return stage.compute_at(block)
        .store_in(Halide::MemoryType::GPUShared)
        .bound_extent(variables.at(variables.size() - 2), 1)
        .bound_extent(variables.back(), 1);
}

}  // namespace bromide::halide
