#include "looks/sequences/frame_summary.h"

namespace bromide::detail {

namespace {

using Quantiles = decltype(FrameSummary::quantiles);

/// `entry(i)` gives the i-th of `size` values, in rising order, and its count. Returns whether they are all
/// one.
template <class Entry>
bool read_quantiles(Quantiles& quantiles, int channel, std::size_t size, uint64_t total, const Entry& entry) {
    uint64_t below = 0, largest = 0;
    const auto due = [&](int next) {
        return static_cast<uint64_t>(std::min((next + 0.5) / FrameSummary::quantile_count, 0.999) *
                                     static_cast<double>(total));
    };
    int next = 0;
    for (uint64_t i = 0, limit = due(0); i < size; ++i) {
        const ValueCount found = entry(i);
        below += found.count;
        largest = std::max(largest, found.count);
        for (; below > limit && next <= FrameSummary::quantile_count; limit = due(++next)) {
            quantiles[next][channel] = found.value;
        }
    }
    return largest == total;
}

/// Of up to three channels or bands.
void read_quantiles(const Colours& frame, uint64_t total, FrameSummary& summary) {
    for (int c = 0; c < 3; ++c) {
        const Colours& band = frame.bands.empty() ? frame : frame.bands[c * (frame.bands.size() - 1) / 2];
        const int channel = std::min(c, band.levels.channels() - 1);
        const uint64_t count = frame.bands.empty() ? total : band.count();
        if (band.ranks.empty()) {
            const uint64_t* counts = band.levels.counts().row(channel);
            const float step = 1 / static_cast<float>(band.levels.bins() - 1);
            summary.is_flat &=
                read_quantiles(summary.quantiles, c, band.levels.bins(), count, [&](std::size_t i) {
                    return ValueCount{static_cast<float>(static_cast<int>(i)) * step, counts[i]};
                });
        } else {
            const std::vector<ValueCount>& ranks = band.ranks[channel];
            summary.is_flat &= read_quantiles(summary.quantiles, c, ranks.size(), count,
                                              [&](std::size_t i) { return ranks[i]; });
        }
    }
}

}  // namespace

FrameSummary::FrameSummary(const Colours& frame) {
    if (const uint64_t total = frame.count(); total > 0) {
        is_empty = false;
        read_quantiles(frame, total, *this);
    }
}

bool FrameSummary::is_black_or_white() const {
    return is_flat && (largest_of(quantiles[0]) <= 0 || smallest_of(quantiles[0]) >= 1);
}

}  // namespace bromide::detail
