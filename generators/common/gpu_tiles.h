#pragma once

#include <Halide.h>

namespace bromide::halide {

/// Keeps one tile of `stage` in a block's shared memory. The stage's last two variables choose the tile.
/// Their extents are fixed at 1, since with a guard at the image's edge Halide cannot see that a block needs
/// only one tile, and would loop over several.
inline Halide::Func& in_shared_memory(Halide::Func& stage, const Halide::LoopLevel& block) {
    const std::vector<Halide::Var> variables = stage.args();
    return stage.compute_at(block)
        .store_in(Halide::MemoryType::GPUShared)
        .bound_extent(variables.at(variables.size() - 2), 1)
        .bound_extent(variables.back(), 1);
}

}  // namespace bromide::halide
