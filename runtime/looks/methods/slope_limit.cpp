#include "looks/methods/slope_limit.h"

#include <cmath>
#include <utility>

namespace bromide::detail {

namespace {

/// Returns whether they were further apart than `most`.
bool draw_together(Colour& a, Colour& b, float most) {
    const Colour gap{b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    const float squared = gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
    if (squared <= most * most * 1.001F) {
        return false;
    }
    // Overshooting a little ends the sweeps far sooner.
    const float pull = (1 - 0.98F * most / std::sqrt(squared)) / 2;
    for (int c = 0; c < 3; ++c) {
        a[c] += pull * gap[c];
        b[c] -= pull * gap[c];
    }
    return true;
}

}  // namespace

void limit_slope(ColourGrid& grid, const std::vector<float>& points, float max_slope) {
    // Nodes that are too large for floats to tell their steps apart would never settle.
    constexpr int most_sweeps = 4000;
    const int count = static_cast<int>(grid.nodes.size());
    bool moved = true;
    for (int sweep = 0; sweep < most_sweeps && std::exchange(moved, false); ++sweep) {
        for (int stride = 1; stride < count; stride *= grid.size) {
            for (int first = 0; first < count; first += stride * grid.size) {
                for (int step = 0, node = first; step + 1 < grid.size; ++step) {
                    const float most = max_slope * (points[step + 1] - points[step]);
                    for (const int end = node + stride; node < end; ++node) {
                        moved |= draw_together(grid.nodes[node], grid.nodes[node + stride], most);
                    }
                }
            }
        }
    }
}

}  // namespace bromide::detail
