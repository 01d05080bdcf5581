#pragma once

#include "one_pass/tiles.h"

namespace bromide::halide {

/// Each block asks L2 for the input of a later tile. Memory then has work to do while blocks wait for each
/// other, and they wait less, since their loads all take about as long.
class Prefetch {
public:
    /// The later tile is `distance` bytes of input ahead, and with 0 nothing is fetched.
    Prefetch(const Halide::Func& input, const Shape& shape, const Tiles& tiles, const Halide::Expr& distance);

    /// `value`, which a block then works out only after it has asked.
    Halide::Expr then(const Halide::Expr& value) const;

    void schedule(const Halide::LoopLevel& block) const { tiles_.share_out(zeros_, pieces_, block); }

private:
    Tiles tiles_;
    Halide::Func zeros_{"prefetched"};
    int pieces_;
};

}  // namespace bromide::halide
