#pragma once

#include <bromide/detail/raw_view.h>

namespace bromide::detail {

/// A GPU's box blur of uint8 samples with no table, for windows whose sums fit in 31 bits. If a window is too
/// wide for the device's blocks, it does nothing and returns false.
bool blur_bytes_in_strips(const RawView& image, int radius, const RawView& out);

}  // namespace bromide::detail
