#pragma once

#include <bromide/transfer.h>

#include <array>
#include <vector>

// A look is a map from colour to colour. <bromide/fit.h> makes one, and <bromide/apply.h> applies it.

namespace bromide {

/// Red, green and blue, where white is 1 at any depth.
using Colour = std::array<float, 3>;

constexpr float luma_of(const Colour& colour) {
    return 0.299F * colour[0] + 0.587F * colour[1] + 0.114F * colour[2];
}

/// A 3-D lookup table, read with tetrahedral interpolation. Colours outside its domain take the nearest edge.
struct ColourGrid {
    static constexpr int most_size = 256;

    int size = 0;               ///< Nodes along each axis, from 2; or 0 for no table.
    std::vector<Colour> nodes;  ///< size^3, with red changing fastest and blue slowest.
    Colour domain_min{0, 0, 0};
    Colour domain_max{1, 1, 1};

    static ColourGrid identity(int size);

    Colour operator()(const Colour& colour) const;
};

/// Which part of a change is made. Tone is the luma, and colour is the rest.
enum class Only { all, tone, colour };

/// The curves, then the grid, then `only`, then `strength`. The default changes nothing.
struct Look {
    std::vector<TransferFunction> curves;  ///< None or three, in which white is 1.
    ColourGrid grid;
    Only only = Only::all;
    float strength = 1;  ///< 0 to 1: how far each colour moves towards its result.

    /// The result for an integer image before rounding: clamped to 0..1.
    Colour operator()(const Colour& colour) const;

    /// Whether each channel's result depends on that channel alone, so that three curves can hold the look.
    bool is_per_channel() const { return grid.size == 0 && only == Only::all; }
};

/// Throws if the look has a wrong count, an empty domain, or a number that is not finite.
void validate(const Look& look);

/// The whole look, sampled at size^3 colours over 0..1.
ColourGrid sample_grid(const Look& look, int size);

}  // namespace bromide
