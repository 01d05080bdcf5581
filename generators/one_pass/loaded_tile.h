#pragma once

#include "common/running_sums.h"
#include "one_pass/tiles.h"

namespace bromide::halide {

/// samples(i, row, tile_x, tile_y) is a tile in shared memory.
struct LoadedTile {
    LoadedTile(const Tiles& tiles, const Shifted& values, Halide::Type stored);
    void schedule(const Halide::LoopLevel& block);

    Tiles tiles;
    Halide::Var column{"i"}, row{"row"};
    Halide::Func samples{"tile"};
    Halide::RDom inner, edge;
};

}  // namespace bromide::halide
