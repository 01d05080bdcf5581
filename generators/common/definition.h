#pragma once

#include <Halide.h>

// Each op's folder has a definition.h, which says what the op computes in a few lines of Halide with no
// schedule. The library does not use these definitions. tests/halide runs them on small images, and checks
// that the library agrees.
//
// In a definition, an image is a Func of (x, y, c), where c is the channel. It may be read anywhere, and
// beyond its edges it repeats its nearest pixel. Where a definition gives a float and the op gives integers,
// the op rounds that float to the nearest level and clamps it. The public headers have the rules for NaN and
// infinity.

namespace bromide::definition {

using namespace Halide;

}  // namespace bromide::definition
