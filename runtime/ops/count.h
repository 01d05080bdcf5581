#pragma once

#include <bromide/histogram.h>

#include <array>

#include "checks.h"

// For callers that count a picture a piece at a time. A null mask chooses every pixel.

namespace bromide::detail {

/// The least and the greatest finite float in each channel, over any number of images.
class FiniteRanges {
public:
    void add(const RawView& image, const RawView* mask);

    /// A channel that had no finite sample gets the range 0 to 0.
    std::vector<Range> of_channels(int count) const;

private:
    // As integers that sort like the floats.
    std::array<int32_t, max_channels> least_{INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
    std::array<int32_t, max_channels> greatest_{INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN};
};

/// Counts floats over a range for each channel.
Histogram float_histogram(const RawView& image, const RawView* mask, int bins,
                          const std::vector<Range>& ranges);

}  // namespace bromide::detail
