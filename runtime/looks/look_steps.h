#pragma once

#include <bromide/look.h>

// A look's steps on the host, one colour at a time, with nothing clamped.

namespace bromide::detail {

inline bool has_point_curves(const Look& look) {
    return !look.input_curves.empty() || !look.output_curves.empty();
}

/// `input_curves` and then `curves`.
double after_curves(const Look& look, int channel, double value);

/// All the steps of a global look, before `only` and `strength`.
Colour after_steps(const Look& look, Colour colour);

}  // namespace bromide::detail
