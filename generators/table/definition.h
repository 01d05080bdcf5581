#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// Each pixel of the table is the sum of the image's pixels above it and to its left. So the table is one
/// pixel wider and higher than the image.
inline Func summed_area_table(const Func& image, const Type& sum_type, int width, int height) {
    const Var x("x"), y("y"), c("c");
    const RDom pixel(0, width, 0, height);
    Func table;
    table(x, y, c) = sum(select(pixel.x < x && pixel.y < y, cast(sum_type, image(pixel.x, pixel.y, c)), 0));
    return table;
}

}  // namespace bromide::definition
