#pragma once

#include <optional>

#include "looks/methods/overlay.h"

namespace bromide::detail {

/// Where the source lies in the reference, if the two show some of the same things. It matches the patches
/// around their corners, so it copes with another framing, a zoom of up to about 2.5 and a tilt of about 15
/// degrees.
std::optional<Placement> find_placement(const SmallPicture& source, const SmallPicture& reference);

/// The side of the pictures in which corners are sought. Larger ones are shrunk first.
constexpr int corner_side = 256;

}  // namespace bromide::detail
