#pragma once

#include <bromide/detail/pipeline_constants.h>
#include <bromide/view.h>

#include <algorithm>
#include <limits>

namespace bromide::detail {

/// Pipelines find a sample's place among `entries`, spread from `min` to `max`, as (sample / 2 - min / 2)
/// times this. They halve both so that the difference cannot overflow. It is 0 for an empty range.
inline float scale_for_halved_samples(double entries, double min, double max) {
    const double half_span = (max - min) / 2;
    return half_span > 0
               ? static_cast<float>(std::min<double>(entries / half_span, std::numeric_limits<float>::max()))
               : 0;
}

/// Repeats one channel's number along a row of `phase_count` samples, as generators/common/phases.h reads it.
inline void set_channel_value(View<float> table, int row, int channel, int channels, float value) {
    for (int x = channel; x < phase_count; x += channels) {
        table(x, row) = value;
    }
}

}  // namespace bromide::detail
