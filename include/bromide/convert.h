#pragma once

#include <bromide/pixels.h>

namespace bromide {

/// Copies pixels into any other format and strides, on any two devices. Both have one width and height.
///
/// - Black and white stay black and white. Integers are rounded to nearest and clamped, and NaN becomes 0.
///   Half floats stop at 65504.
/// - Colour becomes grey as its luma, taken in the encoding of `from`. Bands need as many channels on the
/// other side.
/// - Missing alpha is opaque. Dropping alpha leaves the straight colour, which is black where a premultiplied
///   pixel is fully transparent.
///
/// The two must not overlap, unless each pixel of `to` has the very bytes of the same pixel of `from`.
void convert(ConstPixelView from, PixelView to);

/// The same, into a new buffer on the pixels' device.
PixelBuffer convert(ConstPixelView from, const PixelFormat& format,
                    Arrangement arrangement = Arrangement::interleaved);

}  // namespace bromide
