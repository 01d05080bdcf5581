#pragma once

#include "common/definition.h"

namespace bromide::definition {

inline Func fill(const Expr& value) {
    const Var x("x"), y("y"), c("c");
    Func filled;
    filled(x, y, c) = value;
    return filled;
}

}  // namespace bromide::definition
