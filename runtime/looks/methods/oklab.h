#pragma once

#include "looks/methods/arithmetic.h"

// Björn Ottosson's Oklab: lightness, then green to red, then blue to yellow. Unlike CIELAB it keeps a blue's
// hue when its chroma changes.

namespace bromide::detail {

/// From linear light.
inline Triple oklab_of(Triple light) {
    const Triple cones = Triple{0.4122214708F, 0.2119034982F, 0.0883024619F, 0} * light[0] +
                         Triple{0.5363325363F, 0.6806995451F, 0.2817188376F, 0} * light[1] +
                         Triple{0.0514459929F, 0.1073969566F, 0.6299787005F, 0} * light[2];
    return Triple{0.2104542553F, 1.9779984951F, 0.0259040371F, 0} * std::cbrt(cones[0]) +
           Triple{0.7936177850F, -2.4285922050F, 0.7827717662F, 0} * std::cbrt(cones[1]) +
           Triple{-0.0040720468F, 0.4505937099F, -0.8086757660F, 0} * std::cbrt(cones[2]);
}

inline Triple light_of_oklab(Triple lab) {
    Triple cones = all_three(lab[0]) + Triple{0.3963377774F, -0.1055613458F, -0.0894841775F, 0} * lab[1] +
                   Triple{0.2158037573F, -0.0638541728F, -1.2914855480F, 0} * lab[2];
    cones = cones * cones * cones;
    return Triple{4.0767416621F, -1.2684380046F, -0.0041960863F, 0} * cones[0] +
           Triple{-3.3077115913F, 2.6097574011F, -0.7034186147F, 0} * cones[1] +
           Triple{0.2309699292F, -0.3413193965F, 1.7076147010F, 0} * cones[2];
}

}  // namespace bromide::detail
