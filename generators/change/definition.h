#pragma once

#include "channels/definition.h"

namespace bromide::definition {

/// The colours of `colours` with the luma of `tones`, where white is 1. A colour that would then leave 0..1
/// is moved towards grey until it fits.
///
/// Only::tone takes the source's colours and the look's tones, and Only::colour takes the reverse. The source
/// is then moved towards that result as blend/definition.h says.
inline Func with_luma_of(const Func& colours, const Func& tones) {
    const Var x("x"), y("y"), c("c");
    const RDom channel(0, 3);
    const Expr own = luma(colours)(x, y, 0), wanted = luma(tones)(x, y, 0);
    const Expr below = own - minimum(colours(x, y, channel)), above = maximum(colours(x, y, channel)) - own;
    const Expr saturation =
        min(select(below > wanted, wanted / below, 1), select(above > 1 - wanted, (1 - wanted) / above, 1));
    Func result;
    result(x, y, c) = wanted + (colours(x, y, c) - own) * saturation;
    return result;
}

}  // namespace bromide::definition
