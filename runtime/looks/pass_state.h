#pragma once

#include <bromide/colours.h>

#include "ops/count.h"

namespace bromide::detail {

/// All that adding a tile changes during one pass over a picture. Each sample of a thumbnail is 0 until its
/// own tile comes, so those of two sets of tiles can be summed as counts are.
struct PassState {
    std::vector<Histogram*> histograms;
    std::vector<FiniteRanges*> ranges;
    std::vector<Thumbnail*> thumbnails;
};

PassCounts counts_in(const PassState& state, const PixelFormat& format, int64_t pixels);

/// Throws, and changes nothing, if the counts are of another shape.
void add_counts_to(const PassState& state, const PassCounts& counts);

}  // namespace bromide::detail
