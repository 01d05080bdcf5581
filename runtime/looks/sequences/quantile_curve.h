#pragma once

#include <bromide/histogram.h>

#include <vector>

// Matching two 16-bit histograms takes milliseconds, which is too long to do for every neighbour of every
// frame. So each frame's quantiles are reduced once to a few straight pieces, and only those are added up.

namespace bromide::detail {

/// The level at each share of a channel's pixels, as `match` reads it from a reference.
class QuantileCurve {
public:
    /// The most that it differs from the exact curve, in levels.
    static constexpr double tolerance = 1.5;

    QuantileCurve() = default;
    QuantileCurve(const Histogram& levels, int channel);

    struct Weighted {
        const QuantileCurve* curve;
        double weight;
    };

    /// For each of a channel's levels, the weighted sum of what `match` would take it to in the other frames,
    /// plus `own_weight` times itself. White is 1.
    static std::vector<float> mean_match(const Histogram& levels, int channel, double own_weight,
                                         const std::vector<Weighted>& others);

private:
    struct Bend {
        double share;
        double added_slope;
    };

    double first_level_ = 0;
    std::vector<Bend> bends_;
};

}  // namespace bromide::detail
