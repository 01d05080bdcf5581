#pragma once

#include "one_pass/tiles.h"

namespace bromide::halide {

/// Lets the blocks of one CUDA kernel hand sums on to later blocks, so that the input is read only once.
/// runtime/helpers/look_back.ptx says how. The statuses that it needs belong to one call of the pipeline,
/// and a small kernel clears them first.
class LookBack {
public:
    /// Who looks back along a line. A warp needs fewer steps, and suits tiles that have only a few lines.
    enum class By { thread, warp };

    LookBack(const Tiles& tiles, By caller) : tiles_(tiles), caller_(caller) {
        statuses_(word_) = Halide::cast<uint32_t>(0);
    }

    // totals(line, tile_x, tile_y) is a tile's total for each of its `lines`. These return the same for all
    // the tiles to its left, or above it, together. Lines from `lines_inside` on lie outside the image in
    // every tile, and get 0.

    Halide::Func sums_to_the_left(const Halide::Func& totals, const Halide::Expr& lines,
                                  const Halide::Expr& lines_inside);
    Halide::Func sums_above(const Halide::Func& totals, const Halide::Expr& lines,
                            const Halide::Expr& lines_inside);

    void schedule(const Halide::LoopLevel& block);

private:
    /// A tile is number `tile` of the `tile_count` in its chain, which is a row or a column of tiles.
    struct Place {
        Halide::Expr tile, tile_count, chain, chain_count;
    };
    Halide::Func sums_before(const Halide::Func& totals, const Halide::Expr& lines,
                             const Halide::Expr& lines_inside, const Place& place);

    struct Stage {
        Halide::Func sums;
        Halide::Expr threads;
    };

    Tiles tiles_;
    By caller_;
    Halide::Var word_{"word"};
    Halide::Func statuses_{"statuses"};
    Halide::Expr status_bytes_ = Halide::cast<int64_t>(0);
    std::vector<Stage> stages_;
};

}  // namespace bromide::halide
