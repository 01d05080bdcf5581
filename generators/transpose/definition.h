#pragma once

#include "common/definition.h"

namespace bromide::definition {

inline Func transpose(const Func& image) {
    const Var x("x"), y("y"), c("c");
    Func turned;
    turned(x, y, c) = image(y, x, c);
    return turned;
}

}  // namespace bromide::definition
