#pragma once

#include <optional>

#include "pipeline_call.h"

// What the filters share that slide a window down bands of rows, and so store no table.

namespace bromide::detail {

/// The pixels in the largest window.
int64_t window_area(const RawView& image, int radius);

/// The radius, cut to what an image of this width or height can use.
inline int radius_within(int radius, int size) {
    return std::min(radius, size - 1);
}

/// The rows of each host thread's band. A band starts by summing its first window's rows, so bands are few.
int host_band_rows(const RawView& out);

/// How a GPU's blocks share an image. generators/common/strip_sums.h says what they do.
struct Strips {
    int width;  ///< The columns that a block writes.
    int band_rows;
};

/// For `layers` images of `columns` x `rows`, in which a block must also sum `margins` columns beside those
/// that it writes. Empty if that leaves it too few.
std::optional<Strips> strips_for(const VariantKey& key, const Device& device, int columns, int64_t margins,
                                 int rows, int layers = 1);

/// Whether a pipeline that is built on generators/common/sliding_generator.h can take this radius.
bool can_slide(const VariantKey& key, const RawView& image, int radius);

/// A call of such a pipeline, with the arguments that they all start with. It writes `box` of an input with
/// the shape of `image`. On the host it uses one thread unless `in_parallel`.
class SlidingCall : public PipelineCall {
public:
    SlidingCall(const VariantKey& key, const RawView& image, int radius, const Box& box, bool in_parallel);
};

}  // namespace bromide::detail
