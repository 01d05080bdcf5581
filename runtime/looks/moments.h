#pragma once

#include <bromide/histogram.h>

namespace bromide::detail {

// Of one channel of an integer histogram that is not empty, in levels.

/// The least and the greatest level in use.
struct Extent {
    int least = 0;
    int most;

    Extent(const Histogram& levels, int channel) : most(levels.bins() - 1) {
        const uint64_t* counts = levels.counts().row(channel);
        while (counts[least] == 0) {
            ++least;
        }
        while (counts[most] == 0) {
            --most;
        }
    }

    int span() const { return most - least; }
};

struct Moments {
    double mean = 0;
    double variance = 0;

    Moments(const Histogram& levels, int channel) {
        const uint64_t* counts = levels.counts().row(channel);
        const auto total = static_cast<double>(levels.total(channel));
        for (int level = 0; level < levels.bins(); ++level) {
            mean += static_cast<double>(counts[level]) * level;
        }
        mean /= total;
        for (int level = 0; level < levels.bins(); ++level) {
            variance += static_cast<double>(counts[level]) * (level - mean) * (level - mean);
        }
        variance /= total;
    }
};

}  // namespace bromide::detail
