#include "looks/ranks.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "looks/slopes.h"

namespace bromide::detail {

namespace {

/// A value with more than this share of the samples is a tie.
constexpr double tie_share = 2e-4;

double total_of(const Ranks& values) {
    return std::accumulate(values.begin(), values.end(), 0.0, [](double sum, const ValueCount& value) {
        return sum + static_cast<double>(value.count);
    });
}

/// The straight lines through a list's values and the shares at or below them.
class Quantiles {
public:
    explicit Quantiles(const Ranks& values) : top_(values.back().value) {
        const double total = total_of(values);
        double below = 0;
        for (const auto& [value, count] : values) {
            if (count > 0) {
                below += static_cast<double>(count);
                shares_.push_back(below / total);
                values_.push_back(value);
            }
        }
    }

    float at(double share) const {
        const std::size_t above =
            std::lower_bound(shares_.begin(), shares_.end() - 1, share) - shares_.begin();
        if (above == 0 || share >= shares_[above]) {
            return values_[above];
        }
        const double weight = (share - shares_[above - 1]) / (shares_[above] - shares_[above - 1]);
        return static_cast<float>(values_[above - 1] * (1 - weight) + values_[above] * weight);
    }

    float next_above(float value) const {
        const auto next = std::upper_bound(values_.begin(), values_.end(), value);
        return next == values_.end() ? top_ : *next;
    }

private:
    std::vector<double> shares_;
    std::vector<float> values_;
    float top_;
};

}  // namespace

FloatCells cells_of_equal_shares(const uint64_t* span_counts, const Range& range) {
    // A cell's number must be a uint16. A quarter of those go to the spans by their counts. A span with few
    // samples still gets some, so that rare values are known closely too.
    constexpr double shared_out = 16384;
    const auto total =
        static_cast<double>(std::accumulate(span_counts, span_counts + span_count, uint64_t{0}));
    const auto occupied = span_count - std::count(span_counts, span_counts + span_count, 0);
    const double least_cells = std::clamp(24576.0 / static_cast<double>(occupied), 1.0, 256.0);
    const double cells_a_sample = occupied > 24576 ? 0 : shared_out / total;

    std::vector<CutSpan> cuts;
    for (uint32_t span = 0; span < span_count; ++span) {
        if (span_counts[span] == 0) {
            continue;
        }
        CutSpan cut = CutSpan::whole(span, 16);
        cut.first_key = std::max(cut.first_key, key_of(range.min));
        cut.last_key = std::max(cut.first_key, std::min(cut.last_key, key_of(range.max)));
        const double wanted = std::max(least_cells, cells_a_sample * static_cast<double>(span_counts[span]));
        cut.shift = 0;
        while (cut.shift < 16 && cut.cell_count() > wanted) {
            ++cut.shift;
        }
        cuts.push_back(cut);
    }
    return FloatCells(cuts);
}

Ranks values_of(const Colours& colours, int channel) {
    channel = std::min(channel, colours.levels.channels() - 1);
    if (!colours.ranks.empty()) {
        return colours.ranks.at(channel);
    }
    Ranks values;
    const uint64_t* counts = colours.levels.counts().row(channel);
    for (int level = 0; level < colours.levels.bins(); ++level) {
        if (counts[level] > 0) {
            values.push_back(
                {static_cast<float>(level / full_scale(colours.levels.sample_type())), counts[level]});
        }
    }
    return values;
}

Range range_of(const Colours& colours) {
    Range range{HUGE_VALF, -HUGE_VALF};
    for (int c = 0; c < colours.levels.channels(); ++c) {
        const Ranks values = values_of(colours, c);
        range = {std::min(range.min, values.at(0).value), std::max(range.max, values.back().value)};
    }
    return range;
}

float quantile_of(const Ranks& values, double share) {
    double left = share * total_of(values);
    for (const auto& [value, count] : values) {
        left -= static_cast<double>(count);
        if (left <= 0) {
            return value;
        }
    }
    return values.back().value;
}

bool has_ties(const Ranks& values) {
    const double many = tie_share * total_of(values);
    return std::any_of(values.begin(), values.end(),
                       [&](const ValueCount& value) { return static_cast<double>(value.count) > many; });
}

void place_ties(std::vector<float> samples, Ranks& values) {
    std::sort(samples.begin(), samples.end());
    const double many = tie_share * total_of(values);
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (static_cast<double>(values[i].count) <= many) {
            continue;
        }
        const bool is_last = i + 1 == values.size() || values[i + 1].count == 0;
        const auto first = std::lower_bound(samples.begin(), samples.end(), values[i].value);
        const auto end =
            is_last ? samples.end() : std::lower_bound(first, samples.end(), values[i + 1].value);
        if (first != end) {
            values[i].value = first[(end - first - 1) / 2];
        }
    }
    // The greatest value may now stand twice.
    if (values.size() > 1 && values.back().value == values[values.size() - 2].value) {
        values.pop_back();
    }
}

Ranks pooled(const Ranks& first, const Ranks& second) {
    Ranks all(first.size() + second.size());
    std::merge(first.begin(), first.end(), second.begin(), second.end(), all.begin(),
               [](const ValueCount& a, const ValueCount& b) { return a.value < b.value; });
    // A long list is thinned by joining neighbours whose counts together are a tiny share. The greatest value
    // stays.
    const double joined_count = all.size() > 1 << 17 ? total_of(all) / 32768 : 0;
    Ranks joined;
    for (const ValueCount& next : all) {
        const bool is_slight =
            !joined.empty() && &next != &all.back() &&
            (next.count == 0 || static_cast<double>(joined.back().count + next.count) <= joined_count);
        if (is_slight || (!joined.empty() && joined.back().value == next.value)) {
            joined.back().count += next.count;
        } else {
            joined.push_back(next);
        }
    }
    return joined;
}

PointCurve matched_by_rank(const Ranks& source, const Ranks& reference, double max_slope) {
    const Quantiles wanted(reference);
    const double total = total_of(source);
    PointCurve curve;
    std::vector<double> weights;
    const auto add = [&](float input, float output, uint64_t count) {
        curve.inputs.push_back(input);
        curve.outputs.push_back(output);
        weights.push_back(static_cast<double>(count));
    };
    double below = 0;
    for (const ValueCount& point : source) {
        const double before = below / total;
        below += static_cast<double>(point.count);
        const float output = &point == &source.back() ? reference.back().value : wanted.at(below / total);
        // The curve steps up to a tie, since a ramp would give the few samples just below it ranks that
        // belong to the tie.
        if (before > 0 && below / total - before > tie_share) {
            // The reference's next value is also near enough, and leaves a picture matched to itself
            // unchanged.
            const float foot =
                std::max(wanted.at(before + tie_share), wanted.next_above(curve.outputs.back()));
            if (foot < output) {
                add(point.value, foot, 0);
            }
        }
        add(point.value, output, point.count);
    }
    if (std::isfinite(max_slope)) {
        limit_rises(curve.outputs, weights, [&](std::size_t i) { return max_slope * curve.inputs[i]; });
    }
    return curve;
}

}  // namespace bromide::detail
