#include "looks/sequences/quantile_curve.h"

#include <algorithm>
#include <cmath>

#include "looks/moments.h"

namespace bromide::detail {

// Each piece grows for as long as some slope passes within the tolerance of all its points.
QuantileCurve::QuantileCurve(const Histogram& levels, int channel) {
    const uint64_t* counts = levels.counts().row(channel);
    const auto total = static_cast<double>(levels.total(channel));
    const Extent used(levels, channel);
    first_level_ = used.least;

    auto pixels = static_cast<double>(counts[used.least]);
    double start_pixels = pixels, start_level = used.least, previous_slope = 0;
    double least_slope = -HUGE_VAL, most_slope = HUGE_VAL;
    const auto end_piece = [&] {
        const double slope = (least_slope + most_slope) / 2;
        bends_.push_back({start_pixels / total, (slope - previous_slope) * total});
        start_level += slope * (pixels - start_pixels);
        start_pixels = pixels;
        previous_slope = slope;
        least_slope = -HUGE_VAL;
        most_slope = HUGE_VAL;
    };
    for (int level = used.least + 1; level <= used.most; ++level) {
        if (counts[level] == 0) {
            continue;
        }
        const double next_pixels = pixels + static_cast<double>(static_cast<int64_t>(counts[level]));
        const double run = next_pixels - start_pixels, rise = level - start_level;
        if (rise - tolerance > most_slope * run || rise + tolerance < least_slope * run) {
            end_piece();
        }
        const double per_pixel = 1 / (next_pixels - start_pixels);
        least_slope = std::max(least_slope, (level - start_level - tolerance) * per_pixel);
        most_slope = std::min(most_slope, (level - start_level + tolerance) * per_pixel);
        pixels = next_pixels;
    }
    if (pixels > start_pixels) {
        end_piece();
    }
}

// A bend adds slope x (share - its share) to all the levels beyond it. So each is noted at the first of those
// levels, and one pass adds them up.
std::vector<float> QuantileCurve::mean_match(const Histogram& levels, int channel, double own_weight,
                                             const std::vector<Weighted>& others) {
    constexpr int index_size = 1 << 14;
    const int bins = levels.bins();
    const uint64_t* counts = levels.counts().row(channel);
    const double per_pixel = 1 / static_cast<double>(levels.total(channel));

    struct Level {
        double share = 0;
        double added_slope = 0;
        double added_offset = 0;
    };
    std::vector<Level> table(bins + 1);
    std::vector<int> first_level_from(index_size + 2, bins);
    int64_t pixels = 0;
    for (int level = 0, indexed = 0; level < bins; ++level) {
        pixels += static_cast<int64_t>(counts[level]);
        table[level].share = static_cast<double>(pixels) * per_pixel;
        for (const int last = static_cast<int>(table[level].share * index_size); indexed <= last; ++indexed) {
            first_level_from[indexed] = level;
        }
    }

    double slope = 0, offset = 0;
    for (const auto& [curve, weight] : others) {
        offset += weight * curve->first_level_;
        for (const Bend& bend : curve->bends_) {
            const int entry = static_cast<int>(bend.share * index_size);
            Level& level =
                *std::partition_point(&table[first_level_from[entry]], &table[first_level_from[entry + 1]],
                                      [&](const Level& each) { return each.share < bend.share; });
            level.added_slope += weight * bend.added_slope;
            level.added_offset -= weight * bend.added_slope * bend.share;
        }
    }

    std::vector<float> values(bins);
    const double per_level = 1.0 / (bins - 1);
    for (int level = 0; level < bins; ++level) {
        slope += table[level].added_slope;
        offset += table[level].added_offset;
        values[level] =
            static_cast<float>((offset + slope * table[level].share + own_weight * level) * per_level);
    }
    return values;
}

}  // namespace bromide::detail
