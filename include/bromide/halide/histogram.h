#pragma once

#include <bromide/halide/block.h>

namespace bromide::halide {

struct HistogramOptions {
    /// Optional. counted(x, y) is false for the samples to leave out.
    Halide::Func counted;

    /// How many pieces the image is counted in: a few for each host thread or GPU compute unit.
    Halide::Expr tasks = 64;
};

/// result(bin, channel), as uint64: how often bin_of(x, y) is `bin`. Every bin_of must lie in [0, bins),
/// counted or not. The image has fewer than 2^31 samples. A GPU reads up to 7 samples past the end of
/// a row, and ignores them.
Block histogram(const Halide::Func& bin_of, const Halide::Expr& bins, const Shape& shape,
                const Halide::Target& target, const HistogramOptions& options = {});

}  // namespace bromide::halide
