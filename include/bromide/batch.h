#pragma once

#include <bromide/grading.h>

#include <vector>

namespace bromide {

/// Does what `grade` does for each of a GPU's frames, in launches that they all share. If it cannot, it
/// returns false and changes nothing. It can when all of these hold:
///
/// - The method is `histogram`, and no other option is set.
/// - The frames, and their outputs, lie one after another with no gaps, interleaved or planar.
/// - All pictures are sRGB-encoded with no alpha, and are all grey or all colour.
/// - The frames are floats or half floats, or else uint8 or uint16 like the reference.
/// - Floats lie from 0 to 1. They are then matched in 2048 bins, so a sample may get the result of
///   one that differs from it by a 2048th of white.
///
/// It gives no warnings. The reference may be on any device.
bool grade_together(const std::vector<ConstPixelView>& frames, ConstPixelView reference,
                    const std::vector<PixelView>& out, const GradeOptions& options = {});

}  // namespace bromide
