#pragma once

#include <bromide/detail/raw_view.h>
#include <bromide/sample_type.h>

namespace bromide::detail {

/// `local_statistics` without its checks, from summed-area tables. It is the slower way, and takes any
/// window.
void statistics_from_tables(const RawView& image, SampleType type, int radius, const RawView& mean,
                            const RawView& variance);

}  // namespace bromide::detail
