#pragma once

#include <bromide/fit.h>

// The methods behind `fit`. Their sources and references are not empty.

namespace bromide::detail {

/// An affine map, as a grid of size 2 whose nodes may lie outside 0..1. Both are in colour.
ColourGrid fit_linear(const Colours& source, const Colours& reference, double max_slope);

ColourGrid fit_distribution(const Colours& source, const Colours& reference, double max_slope);

}  // namespace bromide::detail
