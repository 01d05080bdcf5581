#pragma once

#include <bromide/colours.h>
#include <bromide/look.h>

#include <optional>
#include <vector>

namespace bromide {

struct FitOptions {
    /// The most that a step of one level in the source may grow to; at least 1. It trades the match for less
    /// banding and noise.
    std::optional<float> max_slope;
};

/// The look that takes `source` to `reference`, by the method that both were measured for. It is
/// deterministic. For a grey source, measure the reference `as_grey`.
Look fit(const Colours& source, const Colours& reference, const FitOptions& options = {});

// Sequences. Both functions average over the frames within `radius` of `frame`, of which the vector needs to
// hold no more. A steady drift passes unchanged, at the ends of the sequence too.

/// One of a look for each frame, smoothed over its neighbours. Frames that have none are left out.
Look smooth_look(const std::vector<std::optional<Look>>& looks, int frame, int radius);

/// The look that takes a frame to the average of its neighbours, and so removes flicker. A frame of one flat
/// colour, or of no pixels, is left as it is and is no neighbour.
Look deflicker(const std::vector<Colours>& frames, int frame, int radius, const FitOptions& options = {});

}  // namespace bromide
