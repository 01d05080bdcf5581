#pragma once

#include <bromide/look.h>

#include <vector>

namespace bromide::detail {

struct WeightedLook {
    const Look* look;
    double weight;
};

/// The look whose result is the weighted sum of theirs. The weights add up to 1.
Look average(const std::vector<WeightedLook>& looks);

}  // namespace bromide::detail
