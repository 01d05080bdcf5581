#pragma once

#include <string>

// From compute capability 9.0, a GPU can start a kernel while it is still ending the one before, which saves
// about 1.5 microseconds a launch. The later kernel must then wait for the earlier one's results itself.

namespace bromide::detail::cuda {

constexpr int early_launch_capability = 9;

/// Halide's PTX, changed so that each kernel begins with that wait. Halide 21 cannot emit it.
std::string for_early_launch(std::string ptx);

}  // namespace bromide::detail::cuda
