#pragma once

#include <bromide/look.h>

#include <vector>

namespace bromide::detail {

/// For frames at these distances, the weights of a mean under a raised cosine.
std::vector<double> mean_weights(const std::vector<int>& distances, int radius);

/// For frames at these distances, the weights that fit a straight line under a raised cosine, and read it at
/// distance 0. A plain weighted mean would bend a drift at the ends of a shot.
std::vector<double> line_weights(const std::vector<int>& distances, int radius);

struct WeightedLook {
    const Look* look;
    double weight;
};

/// The look whose result is the weighted sum of theirs. The weights add up to 1.
Look average(const std::vector<WeightedLook>& looks);

}  // namespace bromide::detail
