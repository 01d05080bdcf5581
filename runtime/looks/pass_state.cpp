#include "looks/pass_state.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace bromide {

PassCounts& PassCounts::operator+=(const PassCounts& other) {
    if (other.pixels == 0) {
        return *this;
    }
    if (pixels == 0) {
        return *this = other;
    }
    if (format != other.format || counts.size() != other.counts.size() ||
        ranges.size() != other.ranges.size() || samples.size() != other.samples.size()) {
        detail::fail(ErrorCode::shape_mismatch, "PassCounts", "they are of another picture, method or pass");
    }
    pixels += other.pixels;
    std::transform(counts.begin(), counts.end(), other.counts.begin(), counts.begin(), std::plus());
    std::transform(samples.begin(), samples.end(), other.samples.begin(), samples.begin(), std::plus());
    std::transform(ranges.begin(), ranges.end(), other.ranges.begin(), ranges.begin(),
                   [](const Range& a, const Range& b) {
                       return Range{std::min(a.min, b.min), std::max(a.max, b.max)};
                   });
    return *this;
}

namespace detail {

PassCounts counts_in(const PassState& state, const PixelFormat& format, int64_t pixels) {
    PassCounts all{format, pixels};
    for (const Histogram* histogram : state.histograms) {
        const uint64_t* first = histogram->counts().data();
        all.counts.insert(all.counts.end(), first, first + histogram->bins() * histogram->channels());
    }
    for (const FiniteRanges* found : state.ranges) {
        const std::vector<Range> ranges = found->of_channels(max_channels, {HUGE_VALF, -HUGE_VALF});
        all.ranges.insert(all.ranges.end(), ranges.begin(), ranges.end());
    }
    for (const Thumbnail* thumbnail : state.thumbnails) {
        for (std::size_t i = 0; i < thumbnail->colours.size(); ++i) {
            const auto [red, green, blue] = thumbnail->colours[i];
            all.samples.insert(all.samples.end(), {red, green, blue, thumbnail->weights[i]});
        }
    }
    return all;
}

void add_counts_to(const PassState& state, const PassCounts& counts) {
    PassCounts total = counts_in(state, counts.format, 1);
    total += counts;

    const uint64_t* count = total.counts.data();
    for (Histogram* histogram : state.histograms) {
        const int size = histogram->bins() * histogram->channels();
        std::copy_n(count, size, histogram->counts().data());
        count += size;
    }
    const Range* range = total.ranges.data();
    for (FiniteRanges* found : state.ranges) {
        for (int c = 0; c < max_channels; ++c) {
            found->add(c, *range++);
        }
    }
    const float* sample = total.samples.data();
    for (Thumbnail* thumbnail : state.thumbnails) {
        for (std::size_t i = 0; i < thumbnail->colours.size(); ++i, sample += 4) {
            thumbnail->colours[i] = {sample[0], sample[1], sample[2]};
            thumbnail->weights[i] = sample[3];
        }
    }
}

}  // namespace detail
}  // namespace bromide
