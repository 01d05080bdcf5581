#pragma once

#include <bromide/sample_type.h>
#include <bromide/view.h>

#include <cmath>
#include <optional>

#include "checks.h"

namespace bromide::detail {

/// Checks the two ways of choosing an image's pixels.
inline void require_selection(std::string_view op, const RawView& image, SampleType type,
                              const std::optional<View<const uint8_t>>& mask, std::optional<float> nodata) {
    if (mask) {
        require_companion(op, "the mask", mask->raw(), image, 1);
    }
    const float value = nodata.value_or(0);
    const bool is_level = value >= 0 && value <= full_scale(type) && value == std::floor(value);
    if (type == SampleType::float32 ? !std::isfinite(value) : !is_level) {
        fail(ErrorCode::invalid_argument, op, "nodata is ", value, ", which is not a finite ",
             to_string(type), " value");
    }
}

/// Whether any pixel could be transparent, nodata or not finite.
inline bool may_lack_pixels(const RawView& image, SampleType type, std::optional<float> nodata) {
    return nodata || image.channels % 2 == 0 || type == SampleType::float32;
}

}  // namespace bromide::detail
