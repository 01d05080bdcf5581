#pragma once

#include <bromide/look.h>
#include <bromide/photo.h>

// Looks in other colour spaces. Part of bromide::io.

namespace bromide {

/// Turns a look that takes and gives colours in the space `own` into one that does the same to colours in the
/// space `wanted`. Colours that `own` cannot hold are clipped to it first. The warnings are those of
/// `convert_colour_space`. Throws unless the look `is_global()`.
///
/// Converting the look, and not the photo, rounds the photo only once, and leaves alone the pixels that a
/// mask or nodata protects.
Warnings convert_look(Look& look, const Metadata& own, const Metadata& wanted);

}  // namespace bromide
