#pragma once

#include "looks/methods/overlay.h"

namespace bromide::detail {

/// A change of exposure, white balance and contrast. In each channel the logarithm of the light changes by
/// `shifts` + `tilt` x its height above a middle grey, taken halfway between before and after.
///
/// So the negative of a change undoes it, and one small change after another is nearly their sum. Sums stay
/// exact along a sequence of any length, where products of contrasts would overflow.
struct Exposure {
    std::array<double, 3> shifts{};
    double tilt = 0;

    /// From an sRGB value to an sRGB value.
    float operator()(float value, int channel) const;
    Triple operator()(Triple colour) const;

    Exposure operator*(double factor) const;
    Exposure operator+(const Exposure& other) const;
    Exposure operator-(const Exposure& other) const { return *this + other * -1; }

    /// The largest of the shifts, either way.
    double size() const;
};

/// The change that explains most of the pairs, taking no notice of the rest, nor of values from
/// `clipped_from` up. Swapped pairs give its negative, so that its errors do not add up along a sequence.
Exposure fit_exposure(const std::vector<ColourPair>& pairs, float clipped_from, bool with_contrast);

}  // namespace bromide::detail
