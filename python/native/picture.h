#pragma once

#include "array.h"

namespace bromide::python {

/// An array of rows, pixels and channels, and what those channels mean.
struct Picture {
    Array array;
    PixelView pixels;
};

}  // namespace bromide::python
