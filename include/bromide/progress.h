#pragma once

#include <functional>

namespace bromide {

/// Long work calls this now and then, on the calling thread, with the share that is done: 0 to 1. Returning
/// false cancels the work, which then throws an Error with the code `cancelled` and leaves its output partly
/// written.
using Progress = std::function<bool(double share)>;

}  // namespace bromide
