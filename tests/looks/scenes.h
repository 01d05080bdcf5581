#pragma once

#include <functional>

#include "looks/pictures.h"

// Made-up photos, known changes to them, and how far a result is from the right one.

namespace bromide::test {

using Picture = Image<uint8_t>;
using Rgb = reference::Triple;  ///< sRGB values, where white is 1.

inline constexpr std::array content_methods{Method::light, Method::natural, Method::local, Method::pair,
                                            Method::automatic};

Picture painted(int width, int height, const std::function<Rgb(int x, int y)>& colour_at);
Rgb colour_at(const Picture& picture, int x, int y);

/// Shaded patches of a dozen colours, with corners and grain. Each seed gives other patches and colours.
Picture scene(uint64_t seed, int width = 300, int height = 200);

Picture flat(const Rgb& colour, int width = 300, int height = 200);
Picture recoloured(const Picture& picture, const std::function<Rgb(Rgb)>& change);
Picture cropped(const Picture& picture, const Box& box);
Picture mirrored(const Picture& picture);
Picture halved(const Picture& picture);

/// With the light of each channel multiplied by a gain.
Picture relit(const Picture& picture, const Rgb& gains);

/// With a box of a slightly shaded colour, which may reach outside.
Picture with_thing(const Picture& picture, const Box& box, const Rgb& colour);

bool is_inside(const Box& box, int x, int y);

/// The mean CIEDE2000.
double delta_e(const Picture& result, const Picture& answer);

/// The peak signal-to-noise ratio.
double decibels(const Picture& result, const Picture& answer);

/// CIELAB's lightness, chroma, and hue in degrees.
struct Polar {
    double lightness, chroma, hue;

    explicit Polar(const Rgb& colour);
};

}  // namespace bromide::test
