#pragma once

#include "pixels/working.h"

// Which of a picture's pixels a look measures or changes.

namespace bromide::detail {

/// The `mask` of MeasureOptions and of ApplyOptions.
using OptionalMask = std::optional<View<const uint8_t>>;

/// Whether samples of an integer type can have the value.
bool is_level_of(SampleType type, float value);

/// Throws unless a sample of this type can have the value.
void require_nodata(std::string_view op, SampleType type, std::optional<float> nodata);

/// Throws unless the mask is one channel with the size and device of the pixels.
void require_mask(std::string_view op, const OptionalMask& mask, const RawPixels& pixels);

inline std::optional<RawView> rows_of(const OptionalMask& mask, const Band& band) {
    return mask ? std::optional(band.rows_of(mask->raw())) : std::nullopt;
}

/// Whether any pixel could be transparent, nodata or not finite.
inline bool may_lack_pixels(const PixelFormat& working, std::optional<float> nodata) {
    return nodata || has_alpha(working) || working.type == SampleType::float32;
}

/// Writes 0 for such pixels and for those outside `mask`. The others get 255, or with `weighs` the mask's
/// value.
void choose_pixels(const WorkingPixels& pixels, const std::optional<RawView>& mask, bool weighs,
                   const RawView& out);

}  // namespace bromide::detail
