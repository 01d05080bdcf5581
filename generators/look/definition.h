#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// Looks colours from 0 to 1 up in a grid of size^3 nodes, by tetrahedral interpolation. nodes(c, r, g, b) is
/// channel c of a node.
///
/// A corner of the colour's cell is on the far side of the cell along some axes, and on the near side along
/// the rest. Its weight is how far the colour's least fraction along the first exceeds its greatest along the
/// second. That is positive at no more than four corners, which make the tetrahedron.
inline Func look_up(const Func& image, const Buffer<float>& nodes, int size) {
    const Var x("x"), y("y"), c("c");
    const RDom corner(0, 2, 0, 2, 0, 2);
    Expr least_far = 1.0F, greatest_near = 0.0F;
    std::vector<Expr> node{c};
    for (int axis = 0; axis < 3; ++axis) {
        const Expr position = clamp(image(x, y, axis), 0, 1) * (size - 1);
        const Expr cell = clamp(cast<int>(position), 0, size - 2), fraction = position - cell;
        least_far = min(least_far, select(corner[axis] == 1, fraction, 1));
        greatest_near = max(greatest_near, select(corner[axis] == 0, fraction, 0));
        node.push_back(cell + corner[axis]);
    }
    Func mapped;
    mapped(x, y, c) = sum(max(least_far - greatest_near, 0) * nodes(node));
    return mapped;
}

}  // namespace bromide::definition
