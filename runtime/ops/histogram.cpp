#include <bromide/histogram.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "checks.h"

namespace bromide {

using detail::fail;

namespace {

constexpr std::string_view op = "histogram";

/// A picture may have any number of bands.
constexpr int most_channels = 65535;

}  // namespace

void detail::require_valid_bins(int bins, const Range& range) {
    if (bins < 1 || bins > detail::max_float_bins) {
        fail(ErrorCode::invalid_argument, op, "takes 1 to ", detail::max_float_bins, " bins, not ", bins);
    }
    if (!std::isfinite(range.min) || !std::isfinite(range.max) || range.min > range.max) {
        fail(ErrorCode::invalid_argument, op, range.min, " to ", range.max, " is not a finite, rising range");
    }
}

Histogram::Histogram(SampleType type, int channels)
    : type_(type), bins_(type == SampleType::uint8 ? 256 : 65536) {
    if (!detail::facts_of(type).in_pixels || detail::facts_of(type).is_float) {
        fail(ErrorCode::invalid_argument, op, to_string(type), " samples do not have a bin for each level");
    }
    detail::require_channels(op, channels, 1, most_channels);
    const auto white = static_cast<float>(full_scale(type));
    ranges_.assign(channels, {white + 1 - static_cast<float>(bins_), white});
    counts_.resize(bins_ * ranges_.size());
}

Histogram::Histogram(int bins, std::vector<Range> ranges)
    : type_(SampleType::float32), bins_(bins), ranges_(std::move(ranges)) {
    detail::require_channels(op, channels(), 1, most_channels);
    for (const Range& range : ranges_) {
        detail::require_valid_bins(bins, range);
    }
    counts_.resize(bins_ * ranges_.size());
}

Range Histogram::range(int channel) const {
    if (channel < 0 || channel >= channels()) {
        fail(ErrorCode::invalid_argument, op, "there is no channel ", channel, " among ", channels());
    }
    return ranges_[channel];
}

uint64_t Histogram::total(int channel) const {
    const uint64_t* row = counts().row(channel);
    return std::accumulate(row, row + bins_, uint64_t{0});
}

double Histogram::level(int bin, int channel) const {
    const auto [min, max] = range(channel);
    return type_ == SampleType::float32 ? min + (static_cast<double>(max) - min) * (bin + 0.5) / bins_
                                        : static_cast<double>(min) + bin;
}

Histogram Histogram::first_channels(int count) const {
    detail::require_channels("first_channels", count, 1, channels());
    Histogram fewer = *this;
    fewer.ranges_.resize(count);
    fewer.counts_.resize(bins_ * fewer.ranges_.size());
    return fewer;
}

Histogram& Histogram::operator+=(const Histogram& other) {
    if (type_ != other.type_ || bins_ != other.bins_ || channels() != other.channels()) {
        fail(ErrorCode::shape_mismatch, op, "cannot add ", other.channels(), " channels of ", other.bins_,
             " ", to_string(other.type_), " bins to ", channels(), " of ", bins_, " ", to_string(type_),
             " bins");
    }
    if (ranges_ != other.ranges_) {
        fail(ErrorCode::shape_mismatch, op, "cannot add counts over different ranges; give both one range");
    }
    std::transform(counts_.begin(), counts_.end(), other.counts_.begin(), counts_.begin(), std::plus());
    return *this;
}

}  // namespace bromide
