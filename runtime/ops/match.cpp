#include "ops/match.h"

#include <bromide/transfer.h>

#include <algorithm>
#include <cmath>

#include "checks.h"

namespace bromide {

using detail::fail;

namespace {

constexpr std::string_view op = "match";

/// Whether `rise` x `part` / `whole`, which is very near to `half`, is below it. The products wrap, but
/// their difference is small enough to keep its sign.
inline bool falls_short(long double rise, long double part, long double whole, double half) {
    const uint64_t twice_exact = 2 * static_cast<uint64_t>(rise) * static_cast<uint64_t>(part);
    return static_cast<int64_t>(twice_exact -
                                static_cast<uint64_t>(2 * half) * static_cast<uint64_t>(whole)) < 0;
}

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
    const bool is_exact = same_depth && bins_are_levels && source_total * reference_total < 0x1p64L;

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

        // A level just below a half can round to that half as a double. A GPU's integers round it down.
        const double raised = levels[bin] + 0.5;
        if (is_exact && raised == static_cast<int>(raised) &&
            falls_short(rise, share - below.share, above.share - below.share, raised - 0.5 - below.level)) {
            levels[bin] -= 1e-9;
        }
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

detail::ChannelPairs detail::pair_channels(std::string_view op, int source_channels, int reference_channels) {
    const int colours = source_channels >= 3 ? 3 : 1;
    const bool grey_reference = reference_channels < 3;
    if (colours == 1 && !grey_reference) {
        fail(ErrorCode::shape_mismatch, op, "the source is grey and the reference has ", reference_channels,
             " channels; take the histogram of its luma");
    }
    const bool alike = source_channels == reference_channels;
    const bool of_bands = source_channels > max_channels;
    if (!alike && (of_bands ? reference_channels != 1 : reference_channels > max_channels)) {
        fail(ErrorCode::shape_mismatch, op, "the source has ", source_channels, " bands and the reference ",
             reference_channels);
    }
    return {alike || of_bands ? source_channels : colours, grey_reference && !alike};
}

std::vector<TransferFunction> match(const Histogram& source, const Histogram& reference) {
    const detail::ChannelPairs pairs = detail::pair_channels(op, source.channels(), reference.channels());
    std::vector<TransferFunction> curves(pairs.curves);
    for (int c = 0; c < pairs.curves; ++c) {
        curves[c] = match_channel(source, c, reference, pairs.grey_reference ? 0 : c);
    }
    return curves;
}

}  // namespace bromide
