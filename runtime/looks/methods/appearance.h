#pragma once

#include <complex>

#include "looks/methods/oklab.h"

// A colour as a tone and a tint, which `natural` changes separately.

namespace bromide::detail {

/// Oklab's a and b over its lightness, so that it does not change with exposure. Skin is about 0.1 long.
using Tint = std::complex<float>;

constexpr float degree = 3.14159265F / 180;

/// Keeps the tints of the darkest colours, which are mostly noise, from growing without end.
constexpr float dark_lightness = 0.08F;

inline float length_of(Tint tint) {
    return std::sqrt(squared(tint.real()) + squared(tint.imag()));
}

/// The dot product: how far `tint` reaches in a direction of length 1.
inline float along(Tint tint, Tint direction) {
    return tint.real() * direction.real() + tint.imag() * direction.imag();
}

inline Tint direction_of(Tint tint) {
    return tint / (length_of(tint) + 1e-9F);
}

struct Appearance {
    Tint tint;
    float tone;  ///< The sRGB value of a grey that is as light.

    static Appearance of(Triple colour) {
        const Triple lab = oklab_of(each_of(colour, light_of));
        return {Tint(lab[1], lab[2]) / (std::abs(lab[0]) + dark_lightness),
                value_of(lab[0] * lab[0] * lab[0])};
    }

    Triple light() const {
        const float lightness = std::cbrt(light_of(tone)), scale = std::abs(lightness) + dark_lightness;
        return light_of_oklab(Triple{lightness, tint.real() * scale, tint.imag() * scale, 0});
    }
};

}  // namespace bromide::detail
