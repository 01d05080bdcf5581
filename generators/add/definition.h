#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// 8- and 16-bit samples saturate, and wider integers wrap.
inline Func add(const Func& first, const Func& second) {
    const Var x("x"), y("y"), c("c");
    const Expr a = first(x, y, c), b = second(x, y, c);
    Func total;
    total(x, y, c) = a.type().bits() < 32 ? saturating_add(a, b) : a + b;
    return total;
}

}  // namespace bromide::definition
