#pragma once

#include <bromide/pixel_format.h>

#include "channels/definition.h"

namespace bromide::definition {

inline Expr srgb_from_light(const Expr& light) {
    return select(light <= 0.0031308F, 12.92F * light, 1.055F * pow(light, 1 / 2.4F) - 0.055F);
}

inline Expr light_from_srgb(const Expr& srgb) {
    return select(srgb <= 0.04045F, srgb / 12.92F, pow((srgb + 0.055F) / 1.055F, 2.4F));
}

/// From RGBA, to RGBA or to grey and alpha. Other channel orders and strides only put the samples in other
/// places.
inline Func convert(const Func& pixels, const PixelFormat& from, const PixelFormat& to) {
    const Var x("x"), y("y"), c("c");
    const auto from_white = static_cast<float>(full_scale(from.type));
    const Expr alpha = pixels(x, y, 3) / from_white;
    Expr colour = pixels(x, y, c) / from_white;
    if (from.alpha == AlphaKind::premultiplied) {
        colour = select(alpha == 0, 0, colour / alpha);
    }
    if (to.channels == Channels::grey) {
        colour = luma(lambda(x, y, c, colour))(x, y, 0);
    }
    if (from.encoding != to.encoding) {
        colour = to.encoding == Encoding::srgb ? srgb_from_light(colour) : light_from_srgb(colour);
    }
    if (to.alpha == AlphaKind::premultiplied) {
        colour *= alpha;
    }
    Func converted;
    converted(x, y, c) =
        select(c == to.colour_count(), alpha, colour) * static_cast<float>(full_scale(to.type));
    return converted;
}

}  // namespace bromide::definition
