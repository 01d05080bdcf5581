#pragma once

#include <bromide/view.h>

#include <algorithm>
#include <limits>

namespace bromide::detail {

/// Pipelines take per-channel floats repeated along a row of this length; see generators/common/phases.h.
constexpr int phase_count = 48;

/// How many of `entries`, spread from `min` to `max`, lie in 2 units of sample; 0 for an empty range.
/// Pipelines halve samples, so that no range overflows.
inline float entries_per_2_units(double entries, double min, double max) {
    const double half_span = (max - min) / 2;
    return half_span > 0
               ? static_cast<float>(std::min<double>(entries / half_span, std::numeric_limits<float>::max()))
               : 0;
}

inline void set_channel_value(View<float> table, int row, int channel, int channels, float value) {
    for (int x = channel; x < phase_count; x += channels) {
        table(x, row) = value;
    }
}

}  // namespace bromide::detail
