#pragma once

#include <bromide/colours.h>

namespace bromide::detail {

/// Spreads a picture's values over 0..1, the same way in each channel, so that cells and grids follow the
/// data.
struct UnitScale {
    /// Ordinary pictures keep their values. 12 bits in 16, and other narrow data, are stretched. Ranked
    /// values are also compressed, so that a few highlights do not crowd all the rest into one cell.
    explicit UnitScale(const Colours& colours);

    PointCurve to_unit{{0, 1}, {0, 1}};

    /// The width of the range that holds nearly all the values.
    double usual_span = 1;

    bool is_straight() const { return to_unit.inputs.size() == 2; }
    bool is_identity() const { return to_unit.inputs == to_unit.outputs; }

    /// Clamped to 0..1.
    Colour operator()(const Colour& colour) const;
};

}  // namespace bromide::detail
