#include "looks/methods/small_picture.h"

#include <numeric>

#include "looks/moments.h"

namespace bromide::detail {

namespace {

/// Far beyond any picture, yet safe to raise to the powers that the fits use.
constexpr float brightest_sample = 256;

Spacing spacing_of(int picture_side, int step) {
    if (picture_side == 0) {
        return {};
    }
    const auto side = static_cast<float>(picture_side);
    const int first = std::min(step, picture_side) / 2;
    return {(static_cast<float>(first) + 0.5F) / side, static_cast<float>(step) / side};
}

/// The thumbnail misses most pixels, so the extremes come from the counts.
Range range_of(const Colours& measured) {
    Range range{0, 0};
    for (const std::vector<ValueCount>& channel : measured.ranks) {
        if (!channel.empty()) {
            range = {std::min(range.min, channel.front().value), std::max(range.max, channel.back().value)};
        }
    }
    for (int c = 0; measured.ranks.empty() && measured.count() > 0 && c < measured.levels.channels(); ++c) {
        const auto most = static_cast<float>(Extent(measured.levels, c).most);
        range.max = std::max(range.max, most / static_cast<float>(measured.levels.bins() - 1));
    }
    return range;
}

float white_of(const Colours& measured, const Range& range) {
    if (range.max > 1) {
        std::vector<WeightedValue> values;
        for (std::size_t i = 0; i < measured.thumbnail.colours.size(); ++i) {
            if (const float weight = measured.thumbnail.weights[i]; weight > 0) {
                values.push_back({largest_of(triple_of(measured.thumbnail.colours[i])), weight});
            }
        }
        return std::max(weighted_quantile(std::move(values), 0.75F), 1.0F);
    }
    // 8-bit pictures that stay this low are simply dark.
    for (const float top : {1023.0F, 4095.0F, 16383.0F}) {
        if (measured.levels.bins() > 256 && range.max > 0 && range.max <= (top + 0.5F) / 65535) {
            return top / 65535;
        }
    }
    return 1;
}

/// How much of an old pixel falls into a new one.
struct Tap {
    int from;
    int to;
    float share;
};

std::vector<Tap> taps_between(int old_count, const Spacing& spacing, int count) {
    std::vector<Tap> taps;
    const auto scale = static_cast<float>(count);
    const auto edge = [&](int i) {
        const float place = spacing.first_centre + (static_cast<float>(i) - 0.5F) * spacing.step;
        return i == 0 ? 0 : i == old_count ? scale : std::clamp(place * scale, 0.0F, scale);
    };
    for (int from = 0; from < old_count; ++from) {
        const float begin = edge(from), end = edge(from + 1);
        for (int to = static_cast<int>(begin); to < count && static_cast<float>(to) < end; ++to) {
            const float share =
                std::min(end, static_cast<float>(to + 1)) - std::max(begin, static_cast<float>(to));
            if (share > 1e-4F) {
                taps.push_back({from, to, share});
            }
        }
    }
    return taps;
}

}  // namespace

SmallPicture::SmallPicture(const Colours& measured)
    : colours(measured.thumbnail.width, measured.thumbnail.height),
      weights(colours.width, colours.height),
      across(spacing_of(measured.thumbnail.picture_width, measured.thumbnail.step)),
      down(spacing_of(measured.thumbnail.picture_height, measured.thumbnail.step)),
      picture_width(measured.thumbnail.picture_width),
      picture_height(measured.thumbnail.picture_height),
      range(range_of(measured)) {
    const Thumbnail& thumbnail = measured.thumbnail;
    white = white_of(measured, range);
    if (range.max > 1) {
        clipped_from = HUGE_VALF;
    }
    range.max = std::max(range.max, white);

    float heaviest = 1;
    for (const float weight : thumbnail.weights) {
        heaviest = std::max(heaviest, weight);
    }
    const float scale = 1 / white, weight_scale = 1 / heaviest;
    for (std::size_t i = 0; i < colours.size(); ++i) {
        if (thumbnail.weights[i] > 0) {
            colours[i] =
                clamped_to(triple_of(thumbnail.colours[i]) * scale, -brightest_sample, brightest_sample);
            weights[i] = thumbnail.weights[i] * weight_scale;
        }
    }
}

void SmallPicture::change_white(float new_white) {
    const float scale = white / new_white;
    for (Triple& colour : colours.values) {
        colour *= scale;
    }
    clipped_from *= scale;
    white = new_white;
}

float SmallPicture::coverage() const {
    const double total = std::accumulate(weights.values.begin(), weights.values.end(), 0.0);
    return static_cast<float>(total / static_cast<double>(std::max<std::size_t>(weights.size(), 1)));
}

SmallPicture SmallPicture::resized(int columns, int rows) const {
    SmallPicture result;
    result.colours = {columns, rows};
    result.weights = {columns, rows};
    result.across = Spacing::even(columns);
    result.down = Spacing::even(rows);
    result.picture_width = picture_width;
    result.picture_height = picture_height;
    result.white = white;
    result.range = range;
    result.clipped_from = clipped_from;

    const std::vector<Tap> column_taps = taps_between(width(), across, columns);
    for (const Tap& row : taps_between(height(), down, rows)) {
        for (const Tap& column : column_taps) {
            const float weight = row.share * column.share * weights(column.from, row.from);
            result.colours(column.to, row.to) += weight * colours(column.from, row.from);
            result.weights(column.to, row.to) += weight;
        }
    }
    for (std::size_t i = 0; i < result.colours.size(); ++i) {
        result.colours[i] /= std::max(result.weights[i], 1e-20F);
    }
    return result;
}

SmallPicture SmallPicture::shrunk(int side) const {
    const int longer = std::max(width(), height());
    const auto fitted = [&](int length) {
        return std::max((length * std::min(side, longer) + longer / 2) / longer, 1);
    };
    return resized(fitted(width()), fitted(height()));
}

std::vector<std::size_t> sampled(const Plane<float>& weights, std::size_t count) {
    const auto is_measured = [](float weight) { return weight > 0; };
    const auto measured = std::count_if(weights.values.begin(), weights.values.end(), is_measured);
    // A stride that is no whole number does not fall into step with the rows.
    const double stride = std::max(static_cast<double>(measured) / (static_cast<double>(count) + 0.618), 1.0);
    std::vector<std::size_t> indices;
    double due = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (is_measured(weights[i]) && --due < 0) {
            indices.push_back(i);
            due += stride;
        }
    }
    return indices;
}

}  // namespace bromide::detail
