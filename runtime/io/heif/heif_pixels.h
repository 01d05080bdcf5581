#pragma once

#include <bromide/photo.h>

#include "heif/heif_api.h"
#include "heif/heif_boxes.h"

namespace bromide::io {

/// The stored picture, as planes of grey or of red, green and blue, and any alpha.
HeifImage decode_planes(const HeifHandle& picture, bool is_av1);

/// What libheif leaves to its caller.
struct PlaneCoding {
    bool has_limited_range;  ///< This counts only for grey, since libheif expands colour.
    bool is_premultiplied;
    std::vector<HeifTransform> transforms;
};

/// Crops, turns and interleaves the planes. Depths over 8 bits are scaled to 16.
decltype(Photo::pixels) pixels_of(const HeifImage& decoded, const PlaneCoding& coding, int threads);

}  // namespace bromide::io
