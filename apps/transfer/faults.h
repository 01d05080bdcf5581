#pragma once

#include <stdexcept>

// A bromide::Error fails one frame, and the rest go on. These two reach further.

namespace bromide::app {

/// An option does not suit a photo. The message does not name it, since it holds for all that are like it.
struct Misfit : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// No frame can be done.
struct JobFailure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace bromide::app
