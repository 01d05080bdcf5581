#pragma once

#include <bromide/histogram.h>
#include <bromide/image.h>
#include <bromide/sample_type.h>

namespace bromide {

struct MatchOptions {
    /// The image is this many frames of equal height, one below the other. Each is matched by its own
    /// histogram.
    int frames = 1;

    /// The same for the reference. Frame i is matched to the reference's frame i modulo this, which must
    /// divide `frames`.
    int reference_frames = 1;

    /// Floats are counted in 1 to 65536 equal bins, over each channel's finite range in each frame.
    int float_bins = FloatBins().count;
};

namespace detail {
void match_histograms(const RawView& image, const RawView& reference, SampleType type, const RawView& out,
                      const MatchOptions& options);
}

/// Gives each frame of a uint8, uint16 or float image the distribution of a reference of the same type and
/// any size. The result is that of `transfer(frame, match(histogram(frame), histogram(reference)))`: exactly
/// for integers, and but for rounding for floats. `out` may be the image itself.
///
/// On a GPU nothing is copied to or from the host, the call does not wait, and the frames share their
/// launches. So where a channel of floats has no finite sample, for which the host throws, a GPU leaves that
/// channel unchanged.
template <class In, class Reference, class Out, class = ElementOf<Out>>
void match_histograms(const In& image, const Reference& reference, Out&& out,
                      const MatchOptions& options = {}) {
    using T = ElementOf<In>;
    detail::match_histograms(detail::readable<T>(image), detail::readable<T>(reference),
                             detail::photo_sample_type<T>(), detail::writable<T>(out), options);
}

template <class In, class Reference>
Image<ElementOf<In>> match_histograms(const In& image, const Reference& reference,
                                      const MatchOptions& options = {}) {
    auto out = detail::image_like(image);
    match_histograms(image, reference, out, options);
    return out;
}

}  // namespace bromide
