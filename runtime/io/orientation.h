#pragma once

#include <bromide/photo.h>
#include <bromide/pixels.h>

namespace bromide::io {

/// The same host memory, with strides that show it upright.
ConstPixelView seen_upright(ConstPixelView stored, Orientation orientation);

/// Makes the metadata describe pixels that have been turned upright.
void mark_upright(Metadata& metadata);

}  // namespace bromide::io
