#pragma once

#include "looks/sequences/window.h"

namespace bromide::detail {

/// The curves that take a frame to the mean exposure and white balance of some tracked frames of its shot.
Look to_mean_exposure(const FrameSummary& own, const std::vector<Neighbour>& neighbours,
                      const FitOptions& options);

}  // namespace bromide::detail
