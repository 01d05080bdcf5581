#include <bromide/transfer.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "checks.h"
#include "ops/phases.h"
#include "ops/place_on.h"
#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/transfer.h"

namespace bromide {

using detail::fail;
using detail::max_channels;

namespace {

constexpr std::string_view op = "transfer";

/// Positions in a curve are floats in the pipeline, and stay exact up to here.
constexpr std::size_t most_values = std::size_t{1} << 24;

void require_enough_values(const TransferFunction& curve) {
    if (curve.values.size() < 2 || curve.values.size() > most_values) {
        fail(ErrorCode::invalid_argument, op, "a curve needs 2 to ", most_values, " values, not ",
             curve.values.size());
    }
}

double in_target_range(const TransferFunction& curve, double value) {
    return curve.target_min + (static_cast<double>(curve.target_max) - curve.target_min) * value;
}

/// For a curve with enough values, and a sample that is not NaN.
inline double interpolate(const TransferFunction& curve, double sample) {
    const int last = static_cast<int>(curve.values.size()) - 1;
    const double span = static_cast<double>(curve.source_max) - curve.source_min;
    const double position = span > 0 ? std::clamp<double>(last * (sample - curve.source_min) / span, 0, last)
                                     : (sample > curve.source_min ? last : 0);
    const int index = std::min(static_cast<int>(position), last - 1);
    const double weight = position - index;
    return in_target_range(curve, curve.values[index] * (1 - weight) + curve.values[index + 1] * weight);
}

/// A row for each channel, with the result for every level.
template <class T>
Image<T> level_table(const std::vector<TransferFunction>& curves) {
    constexpr int white = std::numeric_limits<T>::max();
    Image<T> table(white + 1, max_channels);
    for (int c = 0; c < static_cast<int>(curves.size()); ++c) {
        const TransferFunction& curve = curves[c];
        // A match has a value for each level, so there is nothing to interpolate.
        const bool has_each_level =
            curve.values.size() == white + 1 && curve.source_min == 0 && curve.source_max == white;
        T* row = table.row(c);
        for (int level = 0; level <= white; ++level) {
            const double result =
                has_each_level ? in_target_range(curve, curve.values[level]) : interpolate(curve, level);
            row[level] = static_cast<T>(std::clamp<double>(result + 0.5, 0, white));
        }
    }
    if (curves.size() < max_channels) {
        T* alpha = table.row(static_cast<int>(curves.size()));
        std::iota(alpha, alpha + white + 1, T{0});
    }
    return table;
}

/// A row of results for each channel, then the rows that the generator describes.
Image<float> float_table(const std::vector<TransferFunction>& curves, int channels) {
    std::size_t width = detail::phase_count;
    for (const TransferFunction& curve : curves) {
        width = std::max(width, curve.values.size() + 1);
    }
    Image<float> table(static_cast<int>(width), max_channels + 3);
    detail::set_channel_value(table, max_channels, channels - 1, channels, -1);
    for (int c = 0; c < static_cast<int>(curves.size()); ++c) {
        const TransferFunction& curve = curves[c];
        float* end = std::transform(curve.values.begin(), curve.values.end(), table.row(c), [&](float value) {
            return static_cast<float>(in_target_range(curve, value));
        });
        *end = *(end - 1);
        const double last = static_cast<double>(curve.values.size() - 1);
        detail::set_channel_value(table, max_channels, c, channels, static_cast<float>(last));
        detail::set_channel_value(table, max_channels + 1, c, channels, curve.source_min);
        detail::set_channel_value(table, max_channels + 2, c, channels,
                                  detail::scale_for_halved_samples(last, curve.source_min, curve.source_max));
    }
    return table;
}

}  // namespace

void detail::require_valid(const TransferFunction& curve) {
    require_enough_values(curve);
    for (float bound : {curve.source_min, curve.source_max, curve.target_min, curve.target_max}) {
        if (!std::isfinite(bound)) {
            fail(ErrorCode::invalid_argument, op, "a curve's range ends at ", bound);
        }
    }
    if (curve.source_min > curve.source_max) {
        fail(ErrorCode::invalid_argument, op, "a curve's source_min, ", curve.source_min,
             ", is above its source_max, ", curve.source_max);
    }
    const auto bad =
        std::find_if(curve.values.begin(), curve.values.end(), [](float v) { return !std::isfinite(v); });
    if (bad != curve.values.end()) {
        fail(ErrorCode::invalid_argument, op, "a curve's value ", bad - curve.values.begin(), " is ", *bad);
    }
}

double TransferFunction::operator()(double sample) const {
    require_enough_values(*this);
    return std::isnan(sample) ? sample : interpolate(*this, sample);
}

detail::RawCurves detail::bake(const std::vector<TransferFunction>& curves, SampleType type, int channels,
                               const Device& device) {
    require_channels(op, channels);
    const int count = static_cast<int>(curves.size());
    if (count == 0 || (count != channels && count != channels - 1)) {
        fail(ErrorCode::shape_mismatch, op, count, " curves do not suit ", channels,
             " channels: give one for each, or one fewer to keep alpha");
    }
    std::for_each(curves.begin(), curves.end(), require_valid);
    return {type == SampleType::uint8    ? place_on(device, level_table<uint8_t>(curves))
            : type == SampleType::uint16 ? place_on(device, level_table<uint16_t>(curves))
                                         : place_on(device, float_table(curves, channels)),
            channels};
}

void detail::transfer(const RawView& image, SampleType type, const RawCurves& curves, const RawView& out) {
    if (curves.channels != image.channels || curves.table.view().empty()) {
        fail(ErrorCode::shape_mismatch, op, "the curves were not baked for ", image.channels, " channels");
    }
    require_device(op, "the baked table", curves.table.view(), image.device);
    require_elementwise_output(op, image, out);
    for_each_piece({image, out}, [&](const Views& piece) {
        PipelineCall({op, type, type, image.channels}, image.device)
            .input("input", piece[0])
            .input("table", curves.table.view())
            .output("output", piece[1])
            .run();
    });
}

}  // namespace bromide
