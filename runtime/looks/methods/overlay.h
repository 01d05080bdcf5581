#pragma once

#include <array>

#include "looks/methods/small_picture.h"

// Lays one picture over another, to see whether they show the same things at the same places.

namespace bromide::detail {

/// An affine map from places in the source to places in the reference. Both pictures run from 0 to 1 each
/// way.
struct Placement {
    std::array<float, 3> x{1, 0, 0};  ///< The factors of the source's x, of its y, and of 1.
    std::array<float, 3> y{0, 1, 0};
};

/// A colour of the source, and what the reference has for it.
struct ColourPair {
    Triple from;
    Triple to;
    float weight;
};

/// Two pictures on one grid.
struct Overlay {
    Plane<Triple> source, reference;
    Plane<float> weights;  ///< 0 where either is not measured.

    /// Stretches the reference over the source. The grid's longer side is at most `side`.
    Overlay(const SmallPicture& from, const SmallPicture& to, int side);

    Overlay(const SmallPicture& from, const SmallPicture& to, int side, const Placement& placement);
};

/// How well the edges and shading of an overlay's two pictures agree, whatever their colours.
struct Agreement {
    /// For each pixel: 1 where its surroundings agree or are plain in both, down to 0 where they differ.
    Plane<float> map;

    float detail = 0;         ///< The number of pixels whose surroundings are not plain.
    float share = 0;          ///< The share of those that agree.
    bool is_shifted = false;  ///< Whether they would agree better if one picture were moved.

    explicit Agreement(const Overlay& overlay);

    /// Flat and tiny pictures give no evidence either way.
    bool can_tell() const { return detail >= 64; }
    bool lines_up() const { return can_tell() && share >= 0.5F && !is_shifted; }
};

/// The side of the overlays by which pictures are said to line up.
constexpr int overlay_side = 128;

/// Whether one picture could be the other at another size.
bool have_one_shape(const SmallPicture& a, const SmallPicture& b);

/// Up to about `count` pairs from where the pictures agree. Pairs from plain areas weigh most, since a slight
/// shift or a sharpening spoils those at edges.
std::vector<ColourPair> pairs_in(const Overlay& overlay, const Agreement& agreement, std::size_t count);

}  // namespace bromide::detail
