#pragma once

#include "guided/definition.h"

namespace bromide::definition {

/// The change from `source` to `mapped`, passed through the guided filter with the source as its guide. For
/// a large picture the library finds the filter's slopes and offsets on a sample of the pixels.
inline Func keep_detail(const Func& source, const Func& mapped, int radius, float epsilon, int width,
                        int height) {
    const Var x("x"), y("y"), c("c");
    Func change, result;
    change(x, y, c) = mapped(x, y, c) - source(x, y, c);
    result(x, y, c) =
        source(x, y, c) + guided_filter(change, source, radius, epsilon, width, height)(x, y, c);
    return result;
}

}  // namespace bromide::definition
