#pragma once

#include "looks/methods/appearance.h"
#include "looks/methods/small_picture.h"

namespace bromide::detail {

/// What is taken from a picture as its mood, rather than its content.
struct Mood {
    static constexpr int tone_count = 24;

    std::array<float, tone_count> tones{};  ///< Evenly spaced quantiles.
    std::array<Tint, 3> casts{};            ///< Of the shadows, middles and highlights.
    float colourfulness = 0;                ///< The mean length of a tint.

    /// The mean distance of a tint from the usual one at its tone. It is 0 for grey and for sepia.
    float variety = 0;

    explicit Mood(const SmallPicture& picture);

    /// How far a tone belongs to the shadows, middles and highlights of this picture. They add up to 1.
    std::array<float, 3> band_shares(float tone) const;
};

}  // namespace bromide::detail
