#pragma once

#include <bromide/look.h>

#include <vector>

namespace bromide::detail {

/// Draws neighbouring nodes together until none is further from the next than the slope allows. `points` are
/// the source values that the nodes along each axis stand for.
void limit_slope(ColourGrid& grid, const std::vector<float>& points, float max_slope);

}  // namespace bromide::detail
