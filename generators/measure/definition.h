#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// 255 for the RGBA pixels that are in the mask, are visible and are not `nodata`, and 0 for the rest.
inline Func measured_pixels(const Func& image, const Func& mask, float nodata) {
    const Var x("x"), y("y"), c("c");
    const Expr is_nodata = image(x, y, 0) == nodata && image(x, y, 1) == nodata && image(x, y, 2) == nodata;
    Func measured;
    measured(x, y, c) = select(mask(x, y, 0) != 0 && image(x, y, 3) > 0 && !is_nodata, 255, 0);
    return measured;
}

/// sums(c) is the sum of (channel c - the next channel)^2 over the image. With each channel's own histogram,
/// these give the covariances.
inline Func squared_differences(const Func& image, float white, int width, int height) {
    const Var c("c");
    const RDom pixel(0, width, 0, height);
    const Expr own = image(pixel.x, pixel.y, c) / white, next = image(pixel.x, pixel.y, (c + 1) % 3) / white;
    Func sums;
    sums(c) = sum(pow(own - next, 2));
    return sums;
}

}  // namespace bromide::definition
