#pragma once

#include <bromide/colours.h>

namespace bromide::detail {

constexpr bool has_thumbnail(Method method) {
    return method != Method::histogram && method != Method::linear && method != Method::distribution;
}

/// The most pixels along a thumbnail's longer side. It is the same for all methods, so that `automatic` gives
/// exactly what the method that it chooses gives.
constexpr int thumbnail_side = 512;

/// With its size, and no pixel measured yet.
Thumbnail blank_thumbnail(int picture_width, int picture_height, int longest_side);

/// Fills in the part that a tile at (x, y) covers.
void sample_tile(const RawPixels& tile, int x, int y, const std::optional<View<const uint8_t>>& mask,
                 const MeasureOptions& options, Thumbnail& thumbnail);

/// One row of samples, of a bounded length, whose weights count the pictures' pixels.
Thumbnail pooled(const Thumbnail& first, const Thumbnail& second);

}  // namespace bromide::detail
