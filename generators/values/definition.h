#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// How many samples of a one-channel image have each of the `values`.
inline Func count_values(const Func& image, const Buffer<float>& values, int width, int height) {
    const Var i("i");
    const RDom pixel(0, width, 0, height);
    Func counts;
    counts(i) = sum(select(image(pixel.x, pixel.y, 0) == values(i), 1, 0));
    return counts;
}

/// Gives each sample the result that goes with its value.
inline Func replace_values(const Func& image, const Buffer<float>& values, const Buffer<float>& results) {
    const Var x("x"), y("y"), c("c");
    const RDom i(0, values.width());
    Func replaced;
    replaced(x, y, c) = sum(select(image(x, y, c) == values(i), results(i), 0));
    return replaced;
}

}  // namespace bromide::definition
