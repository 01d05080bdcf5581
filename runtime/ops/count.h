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

    /// Takes in another's range. One whose min is above its max is empty.
    void add(int channel, const Range& range);

    /// A channel that had no finite sample gets the range `if_empty`.
    std::vector<Range> of_channels(int count, const Range& if_empty = {}) const;

private:
    // As integers that sort like the floats.
    std::array<int32_t, max_channels> least_{INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
    std::array<int32_t, max_channels> greatest_{INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN};
};

/// Counts floats over a range for each channel.
Histogram float_histogram(const RawView& image, const RawView* mask, int bins,
                          const std::vector<Range>& ranges);

// For a stack of frames of equal height on a GPU, which is not empty and which one call of a pipeline can
// span. Neither function waits for the GPU.

/// Two rows for each frame of floats: the least and the greatest finite sample in each of some columns, as
/// integers that sort like the floats.
Image<int32_t> frame_extremes(const RawView& stack, int frames);

/// Fills a row of `counts` for each channel of each frame. Floats need the `ranges` that `bin_ranges` makes.
void count_frames(const RawView& stack, SampleType type, int frames, const RawView& ranges,
                  const RawView& counts);

}  // namespace bromide::detail
