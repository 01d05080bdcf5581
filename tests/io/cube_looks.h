#pragma once

#include <bromide/look.h>

#include <cmath>

namespace bromide::test {

/// A smooth grid in which each channel depends on another.
inline Look twisting_look(int size) {
    Look look{{}, ColourGrid::identity(size)};
    for (Colour& node : look.grid.nodes) {
        node = {node[0] * node[0] * 0.7F + 0.3F * node[2], 0.5F + 0.4F * std::sin(4 * node[1] + node[0]),
                node[2] * (1 - 0.5F * node[1])};
    }
    return look;
}

/// Most colours leave 0..1.
inline Look steep_linear_look() {
    Look look{{}, ColourGrid::identity(2)};
    for (Colour& node : look.grid.nodes) {
        node = {9 * node[0] - node[1] - 3.3F, 5 * node[1] - 2, node[0] + 2 * node[2] - 1};
    }
    return look;
}

/// Curves like those of a histogram match, with jumps, and results half way between two levels.
inline Look stepped_look(int levels) {
    Look look{std::vector<TransferFunction>(3, {std::vector<float>(levels)}), {}};
    for (int c = 0; c < 3; ++c) {
        const int step = levels / (5 + c);
        for (int level = 0; level < levels; ++level) {
            const int last_jump = level - level % step;
            look.curves[c].values[level] =
                static_cast<float>((last_jump + level % step * 0.5) / (levels - 1));
        }
    }
    return look;
}

}  // namespace bromide::test
