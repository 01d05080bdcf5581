#pragma once

#include "looks/methods/arithmetic.h"

namespace bromide::detail {

/// Some pixels of nearly one colour. Their weight is the root of their share of the picture, so that a big
/// wall does not outvote the rest.
struct Cluster {
    Triple centre;
    float weight;
};

/// Joins the points that fall into one cell of side 1, and keeps the heaviest `most` of the cells.
std::vector<Cluster> clustered(const std::vector<Cluster>& points, std::size_t most);

}  // namespace bromide::detail
