#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// The number of the cell that each float is in, given the rising `starts` of the cells. A histogram of these
/// numbers ranks the floats.
inline Func float_cells(const Func& image, const Buffer<float>& starts) {
    const Var x("x"), y("y"), c("c");
    const RDom cell(0, starts.width());
    Func cells;
    cells(x, y, c) = sum(select(starts(cell) <= image(x, y, c), 1, 0)) - 1;
    return cells;
}

}  // namespace bromide::definition
