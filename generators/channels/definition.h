#pragma once

#include "common/definition.h"

namespace bromide::definition {

inline Func luma(const Func& image) {
    const Var x("x"), y("y"), c("c");
    Func grey;
    grey(x, y, c) = 0.299F * image(x, y, 0) + 0.587F * image(x, y, 1) + 0.114F * image(x, y, 2);
    return grey;
}

/// The last of the image's `channels` is alpha.
inline Func visibility_mask(const Func& image, int channels) {
    const Var x("x"), y("y"), c("c");
    Func visible;
    visible(x, y, c) = select(image(x, y, channels - 1) > 0, 255, 0);
    return visible;
}

}  // namespace bromide::definition
