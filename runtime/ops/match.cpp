#include <bromide/transfer.h>

#include <algorithm>
#include <cmath>

#include "checks.h"

namespace bromide {

using detail::fail;

namespace {

constexpr std::string_view op = "match";

/// The reference level for each source bin, in the source's depth. Shares are compared as cross products
/// of counts, so that a result that is exactly half-way between two levels comes out so.
std::vector<double> matched_levels(const Histogram& source, int source_channel, const Histogram& reference,
                                   int reference_channel) {
    const uint64_t* source_counts = source.counts().row(source_channel);
    const uint64_t* reference_counts = reference.counts().row(reference_channel);
    const long double source_total = source.total(source_channel);
    const long double reference_total = reference.total(reference_channel);
    if (source_total == 0 || reference_total == 0) {
        fail(ErrorCode::invalid_argument, op, "the ", source_total == 0 ? "source" : "reference",
             " histogram has no samples");
    }

    // A call inside the next loop would push its long doubles out of their registers, and double its time.
    std::vector<double> reference_levels(reference.bins()), levels(source.bins());
    const bool bins_are_levels = reference.sample_type() != SampleType::float32;
    const double first_level = reference.level(0, reference_channel);
    for (int bin = 0; bin < reference.bins(); ++bin) {
        reference_levels[bin] = bins_are_levels ? first_level + bin : reference.level(bin, reference_channel);
    }
    const double source_white = full_scale(source.sample_type());
    const double reference_white = full_scale(reference.sample_type());
    const bool same_depth = source_white == reference_white;

    struct Knot {
        long double share = 0;
        double level = 0;
    };
    Knot below, above;
    int next_bin = 0;
    long double share = 0;
    for (int bin = 0; bin < source.bins(); ++bin) {
        share += source_counts[bin] * reference_total;
        for (; next_bin < reference.bins() && (above.share < share || above.share == 0); ++next_bin) {
            if (reference_counts[next_bin] > 0) {
                below = above;
                above = {below.share + reference_counts[next_bin] * source_total, reference_levels[next_bin]};
            }
        }
        const long double rise = static_cast<long double>(above.level) - below.level;
        const long double level =
            below.share == 0 ? above.level
                             : below.level + rise * (share - below.share) / (above.share - below.share);
        levels[bin] = static_cast<double>(same_depth ? level : level * source_white / reference_white);
    }
    return levels;
}

/// level / white as a float, moved by a step if its own rounding would change the integer result.
float as_table_value(double level, double white) {
    const auto value = static_cast<float>(level / white);
    const double error = std::floor(value * white + 0.5) - std::floor(level + 0.5);
    return error == 0 ? value : std::nextafter(value, error < 0 ? HUGE_VALF : -HUGE_VALF);
}

TransferFunction match_channel(const Histogram& source, int channel, const Histogram& reference,
                               int reference_channel) {
    const std::vector<double> levels = matched_levels(source, channel, reference, reference_channel);
    const double white = full_scale(source.sample_type());
    TransferFunction curve{
        {}, source.range(channel).min, source.range(channel).max, 0, static_cast<float>(white)};
    if (source.sample_type() == SampleType::float32) {
        // A bin's value stands at its lower edge, so a lone value anywhere in the bin gets its full share.
        curve.values.assign(levels.begin(), levels.end());
        curve.values.push_back(curve.values.back());
    } else {
        curve.values.resize(levels.size());
        std::transform(levels.begin(), levels.end(), curve.values.begin(),
                       [white](double level) { return as_table_value(level, white); });
    }
    return curve;
}

}  // namespace

std::vector<TransferFunction> match(const Histogram& source, const Histogram& reference) {
    const int colours = source.channels() >= 3 ? 3 : 1;
    const bool grey_reference = reference.channels() < 3;
    if (colours == 1 && !grey_reference) {
        fail(ErrorCode::shape_mismatch, op, "the source is grey and the reference has ", reference.channels(),
             " channels; take the histogram of its luma");
    }
    const bool alike = source.channels() == reference.channels();
    const bool of_bands = source.channels() > detail::max_channels;
    if (!alike && (of_bands ? reference.channels() != 1 : reference.channels() > detail::max_channels)) {
        fail(ErrorCode::shape_mismatch, op, "the source has ", source.channels(), " bands and the reference ",
             reference.channels());
    }
    std::vector<TransferFunction> curves(alike || of_bands ? source.channels() : colours);
    for (int c = 0; c < static_cast<int>(curves.size()); ++c) {
        curves[c] = match_channel(source, c, reference, grey_reference && !alike ? 0 : c);
    }
    return curves;
}

}  // namespace bromide
