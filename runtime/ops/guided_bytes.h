#pragma once

#include <bromide/detail/raw_view.h>

// The guided filter for a uint8 image and guide, in two fused passes over sums of 32 bits.

namespace bromide::detail {

/// Whether those sums keep the promised accuracy, and the window fits the device.
bool can_guide_bytes(const RawView& image, int radius, float epsilon);

void guide_bytes(const RawView& image, const RawView& guide, int radius, float epsilon, const RawView& out);

}  // namespace bromide::detail
