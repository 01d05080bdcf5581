#pragma once

#include "common/definition.h"

namespace bromide::definition {

/// Moves `source` towards `mapped`, which is what a step of a look makes of it. The steps are evenly spaced
/// curves, as in transfer/definition.h, and the two below.
inline Func blend(const Func& source, const Func& mapped, const Func& mask, float strength) {
    const Var x("x"), y("y"), c("c");
    Func result;
    result(x, y, c) =
        source(x, y, c) + mask(x, y, 0) / 255.0F * strength * (mapped(x, y, c) - source(x, y, c));
    return result;
}

/// A PointCurve whose inputs all differ. A sample climbs each segment for as far as it reaches into it, and
/// beyond the ends it goes on at the slope of the whole curve.
inline Func point_curve(const Func& image, const Buffer<float>& inputs, const Buffer<float>& outputs) {
    const Var x("x"), y("y"), c("c");
    const int last = inputs.width() - 1;
    const RDom i(0, last);
    const Expr sample = image(x, y, c), beyond = sample - clamp(sample, inputs(0), inputs(last));
    const Expr reached = clamp((sample - inputs(i)) / (inputs(i + 1) - inputs(i)), 0, 1);
    const float slope = (outputs(last) - outputs(0)) / (inputs(last) - inputs(0));
    Func mapped;
    mapped(x, y, c) = outputs(0) + sum(reached * (outputs(i + 1) - outputs(i))) + beyond * slope;
    return mapped;
}

/// A ColourField. `gains` and `offsets` are small images, with `x_scale` and `y_scale` of their pixels for
/// each pixel of the picture. They are enlarged bilinearly.
inline Func colour_field(const Func& image, const Func& gains, const Func& offsets, float x_scale,
                         float y_scale) {
    const Var x("x"), y("y"), c("c");
    const Expr u = (x + 0.5F) * x_scale - 0.5F, v = (y + 0.5F) * y_scale - 0.5F;
    const Expr i = cast<int>(floor(u)), j = cast<int>(floor(v));
    const auto enlarged = [&](const Func& nodes) {
        return lerp(lerp(nodes(i, j, c), nodes(i + 1, j, c), u - i),
                    lerp(nodes(i, j + 1, c), nodes(i + 1, j + 1, c), u - i), v - j);
    };
    Func mapped;
    mapped(x, y, c) = image(x, y, c) * enlarged(gains) + enlarged(offsets);
    return mapped;
}

}  // namespace bromide::definition
