#pragma once

#include "looks/methods/exposure.h"
#include "looks/methods/least_squares.h"

namespace bromide::detail {

/// The kind of change that cameras and the common sliders make, with few enough numbers to be fitted to a
/// part of the colours and hold for the rest. It is an exposure, plus a curve from each channel to each, plus
/// a mixing of the channels that varies with brightness.
class ColourModel {
public:
    /// Only the exposure so far. The curves run from 0 to `top`, and what they add is constant beyond.
    explicit ColourModel(const Exposure& exposure = {}, float top = 1);

    Triple operator()(Triple colour) const;

    /// One round of weighted least squares. A higher `stiffness` keeps it smoother and nearer to the
    /// exposure. A result from `clipped_from` up, or of black, only asks the model to reach at least that
    /// far.
    void fit(const std::vector<ColourPair>& pairs, float stiffness, float clipped_from);

    /// Several rounds, which take less and less notice of the pairs that do not fit. Returns the typical
    /// miss.
    float fit_robustly(const std::vector<ColourPair>& pairs, float stiffness, float clipped_from);

private:
    std::array<Term, 10> terms_of(Triple colour) const;
    Triple exposed(Triple colour) const;
    Triple added(const std::array<Term, 10>& terms) const;

    Exposure exposure_;
    float top_;
    std::vector<Triple> exposure_table_;
    std::vector<Triple> factors_;
};

/// `wanted`, but `predicted` in the channels where both are beyond white or beyond black.
inline Triple unclipped(Triple wanted, Triple predicted, float clipped_from) {
    for (int c = 0; c < 3; ++c) {
        if (wanted[c] >= clipped_from ? predicted[c] > wanted[c]
                                      : std::abs(wanted[c]) < 0.006F && predicted[c] < wanted[c]) {
            wanted[c] = predicted[c];
        }
    }
    return wanted;
}

/// 1, or for an HDR source the value that nearly all of the pairs start below.
float top_of(const std::vector<ColourPair>& pairs);

}  // namespace bromide::detail
