#pragma once

#include <bromide/match_histograms.h>

#include "reference/photo_ops.h"

// `match_histograms` with plain loops for the counts and the lookups, around the library's `match`.

namespace bromide::reference {

/// A copy of one frame of a stack.
template <class T>
Image<T> frame_of(const Image<T>& stack, int index, int frames) {
    const int height = stack.height() / frames;
    return {stack.region({0, index * height, stack.width(), height}), Device()};
}

/// Floats must be finite.
template <class T>
Histogram counted_by_loop(const Image<T>& image, int float_bins) {
    const int channels = image.channels();
    if constexpr (std::is_floating_point_v<T>) {
        std::vector<Range> ranges(channels, {HUGE_VALF, -HUGE_VALF});
        const T* sample = image.data();
        for (std::ptrdiff_t pixel = 0; pixel < std::ptrdiff_t{image.width()} * image.height(); ++pixel) {
            for (Range& range : ranges) {
                range = {std::min(range.min, *sample), std::max(range.max, *sample)};
                ++sample;
            }
        }
        Histogram counted(float_bins, ranges);
        copy(histogram(image, nullptr, float_bins, ranges), counted.counts());
        return counted;
    } else {
        Histogram counted(detail::sample_type<T>(), channels);
        copy(reference::histogram(image), counted.counts());
        return counted;
    }
}

template <class T>
Image<T> match_histograms(const Image<T>& image, const Image<T>& look, const MatchOptions& options = {}) {
    std::vector<Histogram> wanted;
    wanted.reserve(options.reference_frames);
    for (int i = 0; i < options.reference_frames; ++i) {
        wanted.push_back(counted_by_loop(frame_of(look, i, options.reference_frames), options.float_bins));
    }
    Image<T> out = detail::image_like(image);
    for (int i = 0; i < options.frames; ++i) {
        const Image<T> frame = frame_of(image, i, options.frames);
        const auto curves = match(counted_by_loop(frame, options.float_bins), wanted[i % wanted.size()]);
        copy(reference::transfer(frame, curves),
             out.region({0, i * frame.height(), frame.width(), frame.height()}));
    }
    return out;
}

}  // namespace bromide::reference
