#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// Gives each channel of an 8-bit image the reference's distribution. A sample whose share of the image's
/// samples at or below it is q goes to the point at q on the straight lines through the reference's levels
/// and their shares. Both images are `width` x `height`, so counts can stand for shares.
inline Func match_histograms(const Func& image, const Func& reference, int width, int height) {
    const Var x("x"), y("y"), c("c"), level("level");
    const RDom pixel(0, width, 0, height), levels(0, 256);
    Func share, knots, result;
    share(x, y, c) = sum(select(image(pixel.x, pixel.y, c) <= image(x, y, c), 1, 0));
    knots(level, c) = sum(select(reference(pixel.x, pixel.y, c) <= level, 1, 0));
    const Expr above = clamp(sum(select(knots(levels, c) < share(x, y, c), 1, 0)), 0, 255);
    const Expr start = knots(above - 1, c), below = sum(select(knots(levels, c) < start, 1, 0));
    const Expr along = cast<float>(share(x, y, c) - start) / (knots(above, c) - start);
    result(x, y, c) = select(start == 0, cast<float>(above), below + (above - below) * along);
    return result;
}

}  // namespace bromide::definition
