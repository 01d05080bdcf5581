#pragma once

#include <bromide/image.h>

#include <cstdint>

namespace bromide::app {

/// Red, green and blue, from 0 to 255.
struct Colour {
    float red;
    float green;
    float blue;
};

/// Mountains behind a lake. Positions are fractions of the picture, from its top left corner.
struct Landscape {
    uint32_t seed;
    float shore_y;
    float sun_x;
    float sun_y;
    float sun_radius;
    Colour zenith;
    Colour mid_sky;
    Colour horizon;
    Colour sun;
    Colour cloud;
    Colour far_ridge;
    Colour near_ridge;
};

Image<uint8_t> draw(const Landscape& scene, int width, int height);

}  // namespace bromide::app
