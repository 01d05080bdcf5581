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

/// A curve through points at any spacing, joined by straight lines, for values of any range. Two points with
/// one input make a step, and that input takes the later one. Beyond its ends the curve goes on at the slope
/// of the line from its first point to its last.
struct PointCurve {
    std::vector<float> inputs;   ///< At least one, and never falling.
    std::vector<float> outputs;  ///< One for each input.

    /// NaN and infinities stay as they are.
    double operator()(double sample) const;
};

/// A change that depends on the place: each colour becomes colour x gain + offset. The picture is divided
/// into width x height equal cells, with a node at the centre of each, and the nodes are blended bilinearly.
struct ColourField {
    int width = 0;  ///< 0 for no field.
    int height = 0;
    std::vector<Colour> gains;  ///< Row by row, from the picture's first row.
    std::vector<Colour> offsets;
};

/// The steps are `input_curves`, `curves`, `grid`, `output_curves` and `field`, any of which may be absent,
/// and then `only` and `strength`. The default changes nothing. A look works on sRGB-encoded, straight
/// colour.
struct Look {
    std::vector<TransferFunction> curves;  ///< None or three, in which white is 1.
    ColourGrid grid;
    Only only = Only::all;
    float strength = 1;  ///< 0 to 1: how far each colour moves towards its result.

    std::vector<PointCurve> input_curves{};   ///< None or three.
    std::vector<PointCurve> output_curves{};  ///< None or three.
    ColourField field{};

    /// Black and white, between which `only` keeps a colour. For HDR pictures it is wider than 0..1.
    Range range{0, 1};

    /// In place of all the steps: a look for each band of a picture, applied to that band as to a grey
    /// picture. `strength` above still counts.
    std::vector<Look> bands{};

    /// The result before rounding, clamped to `range`. Throws unless the look `is_global()`.
    Colour operator()(const Colour& colour) const;

    /// Whether a result depends on the three colours of its pixel alone, so that a 3-D table can hold the
    /// look.
    bool is_global() const { return field.width == 0 && bands.empty(); }

    /// Whether each channel's result depends on that channel alone, so that three curves can hold the look.
    bool is_per_channel() const { return is_global() && grid.size == 0 && only == Only::all; }
};

/// Throws if the look has a wrong count, an empty domain, or a number that is not finite.
void validate(const Look& look);

/// The whole look, sampled at size^3 colours over 0..1.
ColourGrid sample_grid(const Look& look, int size);

}  // namespace bromide
