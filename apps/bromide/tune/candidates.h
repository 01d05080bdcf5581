#pragma once

#include <vector>

#include "variants.h"

namespace bromide::tune {

/// The forms that cmake/candidates.cmake lists. Only the target bromide_tuner has this function.
std::vector<detail::Variant> compiled_candidates();

}  // namespace bromide::tune
