#pragma once

#include <bromide/colours.h>

#include "looks/float_cells.h"

// Samples of any range, known by their ranks: Colours::ranks.

namespace bromide::detail {

using Ranks = std::vector<ValueCount>;

/// Cells that each hold a small share of the samples, given how many each span holds and their range.
FloatCells cells_of_equal_shares(const uint64_t* span_counts, const Range& range);

/// One channel's values, from its ranks if it has them and otherwise from its levels. Grey serves every
/// channel.
Ranks values_of(const Colours& colours, int channel);

/// The least and the greatest value of any channel.
Range range_of(const Colours& colours);

/// The least value with at least this share of the samples at or below it.
float quantile_of(const Ranks& values, double share);

/// Whether any value stands for so many samples that most of them must be equal.
bool has_ties(const Ranks& values);

/// Makes each such value the median of those `samples` that it stands for.
void place_ties(std::vector<float> samples, Ranks& values);

/// Both as one list, of a bounded length.
Ranks pooled(const Ranks& first, const Ranks& second);

/// The curve that gives the source's values the reference's distribution, by the rule of `match`.
PointCurve matched_by_rank(const Ranks& source, const Ranks& reference, double max_slope);

}  // namespace bromide::detail
