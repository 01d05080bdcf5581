#pragma once

#include <bromide/look.h>

#include <algorithm>

#include "looks/triple.h"

namespace bromide::detail {

/// The four nodes of a grid around a colour, and their shares of it.
struct Tetrahedron {
    std::array<int, 4> nodes;
    std::array<float, 4> weights;

    /// `position` is in node spacings, from 0 to size - 1.
    Tetrahedron(const Colour& position, int size) {
        std::array<std::pair<float, int>, 3> steps;
        int node = 0;
        for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= size) {
            const int cell = std::min(static_cast<int>(position[axis]), size - 2);
            steps[axis] = {position[axis] - static_cast<float>(cell), stride};
            node += cell * stride;
        }
        // The path from a cell's darkest corner to its brightest takes the axis with the largest fraction
        // first.
        std::sort(steps.begin(), steps.end(), std::greater());
        float remaining = 1;
        for (int i = 0; i < 3; ++i) {
            nodes[i] = node;
            weights[i] = remaining - steps[i].first;
            remaining = steps[i].first;
            node += steps[i].second;
        }
        nodes[3] = node;
        weights[3] = remaining;
    }

    /// `value_at` gives a node's Triple.
    template <class ValueAt>
    Triple blend(const ValueAt& value_at) const {
        Triple sum{};
        for (int i = 0; i < 4; ++i) {
            sum += weights[i] * value_at(nodes[i]);
        }
        return sum;
    }
};

}  // namespace bromide::detail
