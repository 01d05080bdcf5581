#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// counts(bin, c) is the number of pixels whose channel c is `bin`, among those where `mask` is not 0. For 8-
/// and 16-bit samples, `bins` is the image itself.
inline Func histogram(const Func& bins, const Func& mask, int width, int height) {
    const Var bin("bin"), c("c");
    const RDom pixel(0, width, 0, height);
    Func counts;
    counts(bin, c) = sum(select(mask(pixel.x, pixel.y, 0) != 0 && bins(pixel.x, pixel.y, c) == bin, 1, 0));
    return counts;
}

/// Which of `count` equal bins from `low` to `high` each float is in. A float outside that range gets -1, and
/// so is not counted.
inline Func float_bins(const Func& image, int count, float low, float high) {
    const Var x("x"), y("y"), c("c");
    const Expr sample = image(x, y, c), bin = cast<int>((sample - low) / (high - low) * count);
    Func bins;
    bins(x, y, c) = select(sample >= low && sample <= high, min(bin, count - 1), -1);
    return bins;
}

}  // namespace bromide::definition
