#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// The running sums along each row. A scan along y is the same down each column.
inline Func scan_x(const Func& image, int width, bool exclusive) {
    const Var x("x"), y("y"), c("c");
    const RDom later(1, width - 1);
    Func sums, result;
    sums(x, y, c) = image(x, y, c);
    sums(later, y, c) += sums(later - 1, y, c);
    result(x, y, c) = exclusive ? sums(x, y, c) - image(x, y, c) : Expr(sums(x, y, c));
    return result;
}

}  // namespace bromide::definition
