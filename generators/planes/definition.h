#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// A separable filter. Both sets of taps have an odd length, and are centred on the pixel.
inline Func convolve(const Func& image, const Buffer<float>& along_x, const Buffer<float>& along_y) {
    const Var x("x"), y("y"), c("c");
    const RDom tap(0, along_x.width(), 0, along_y.width());
    const Expr sample = image(x + tap.x - along_x.width() / 2, y + tap.y - along_y.width() / 2, c);
    Func filtered;
    filtered(x, y, c) = sum(along_x(tap.x) * along_y(tap.y) * sample);
    return filtered;
}

}  // namespace bromide::definition
