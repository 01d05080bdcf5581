#pragma once

#include <bromide/view.h>

namespace bromide::detail {

/// Pipelines take per-channel floats repeated along a row of this length; see generators/common/phases.h.
constexpr int phase_count = 48;

inline void set_channel_value(View<float> table, int row, int channel, int channels, float value) {
    for (int x = channel; x < phase_count; x += channels) {
        table(x, row) = value;
    }
}

}  // namespace bromide::detail
