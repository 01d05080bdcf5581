#pragma once

#include <bromide/fit.h>

#include <string_view>

// The methods behind `fit`. Their sources and references are not empty.

namespace bromide::detail {

/// Throws, in the name of `caller`, unless `max_slope` is at least 1.
void require_valid(std::string_view caller, const FitOptions& options);

/// An affine map: a curve if both pictures are grey, and otherwise a grid of size 2.
Look fit_linear(const Colours& source, const Colours& reference, double max_slope);

/// Both are in colour.
Look fit_distribution(const Colours& source, const Colours& reference, double max_slope);

/// `light` and the methods after it. `automatic` chooses as `choose_method` does, and tells `choice`.
Look fit_from_thumbnails(const Colours& source, const Colours& reference, const FitOptions& options,
                         bool must_be_global = false, MethodChoice* choice = nullptr);

/// `choose_method` and `fit` for pictures that were measured for `automatic`, in the time of one.
Look choose_and_fit(const Colours& source, const Colours& reference, const FitOptions& options,
                    bool must_be_global, MethodChoice& choice);

}  // namespace bromide::detail
