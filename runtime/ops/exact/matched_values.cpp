// Integer results are truncated, so a last bit that differs from NumPy's could cost a whole level. The
// arithmetic here is therefore in the same order as numpy.interp's.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "checks.h"
#include "ops/exact/value_counts.h"

namespace bromide {

namespace {

constexpr std::string_view op = "matched_values";

using Kind = NumberType::Kind;

template <class T, class Bits>
T from_bits(Bits bits) {
    T value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

double value_of_half(uint64_t pattern) {
    const int exponent = static_cast<int>(pattern >> 10 & 31), fraction = static_cast<int>(pattern & 1023);
    const double magnitude = exponent == 31  ? (fraction == 0 ? HUGE_VAL : NAN)
                             : exponent == 0 ? std::ldexp(fraction, -24)
                                             : std::ldexp(1024 + fraction, exponent - 25);
    return pattern >> 15 != 0 ? -magnitude : magnitude;
}

double value_of(uint64_t pattern, NumberType type) {
    if (type.kind == Kind::floating) {
        return type.bytes == 2   ? value_of_half(pattern)
               : type.bytes == 4 ? from_bits<float>(static_cast<uint32_t>(pattern))
                                 : from_bits<double>(pattern);
    }
    const int spare = 64 - 8 * type.bytes;
    return type.kind == Kind::signed_integer
               ? static_cast<double>(static_cast<int64_t>(pattern << spare) >> spare)
               : static_cast<double>(pattern);
}

/// Sorts as the values do. Both zeros of a float get one key, and so do all NaNs.
uint64_t sort_key(uint64_t pattern, NumberType type) {
    const uint64_t sign = uint64_t{1} << (8 * type.bytes - 1), magnitude = pattern & (sign - 1);
    if (type.kind != Kind::floating) {
        return type.kind == Kind::signed_integer ? pattern ^ sign : pattern;
    }
    if (std::isnan(value_of(pattern, type))) {
        return UINT64_MAX;
    }
    return pattern >= sign ? sign - magnitude : sign + magnitude;
}

/// A distinct value, and the share of the samples that are no higher.
struct Step {
    std::size_t index;  ///< In the ValueCounts.
    double share;
};

/// In rising order of value. Empty if no sample was counted.
std::vector<Step> steps_of(const ValueCounts& values) {
    std::vector<std::pair<uint64_t, std::size_t>> order(values.patterns.size());
    uint64_t total = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
        order[i] = {sort_key(values.patterns[i], values.type), i};
        total += values.counts[i];
    }
    if (total == 0) {
        return {};
    }
    if (!std::is_sorted(order.begin(), order.end())) {
        std::sort(order.begin(), order.end());
    }
    std::vector<Step> steps(order.size());
    uint64_t through = total;
    for (std::size_t i = order.size(); i-- > 0;) {
        const bool equals_next = i + 1 < order.size() && order[i].first == order[i + 1].first;
        const double share = static_cast<double>(through) / static_cast<double>(total);
        steps[i] = {order[i].second, equals_next ? steps[i + 1].share : share};
        through -= values.counts[order[i].second];
    }
    return steps;
}

struct Knot {
    double share;
    double value;
};

double between(const Knot& low, const Knot& high, double share) {
    const double slope = (high.value - low.value) / (high.share - low.share);
    // Beside an infinity, one of the two ends gives NaN.
    const double from_low = slope * (share - low.share) + low.value;
    return std::isnan(from_low) ? slope * (share - high.share) + high.value : from_low;
}

}  // namespace

std::vector<double> matched_values(const ValueCounts& source, const ValueCounts& reference) {
    detail::require_valid(op, source);
    detail::require_valid(op, reference);
    std::vector<Knot> knots;
    for (const Step& step : steps_of(reference)) {
        if (step.share > (knots.empty() ? 0 : knots.back().share)) {
            knots.push_back({step.share, value_of(reference.patterns[step.index], reference.type)});
        }
    }
    const std::vector<Step> steps = steps_of(source);
    if (knots.empty() || steps.size() < source.patterns.size()) {
        detail::fail(ErrorCode::invalid_argument, op,
                     knots.empty() ? "the reference is empty, or its mask is" : "the image's mask is empty");
    }

    std::vector<double> results(steps.size());
    std::size_t low = 0;
    for (const auto& [index, share] : steps) {
        while (low + 1 < knots.size() && knots[low + 1].share <= share) {
            ++low;
        }
        // The last knot's share is 1, so a higher share has a knot above it.
        results[index] =
            share <= knots[low].share ? knots[low].value : between(knots[low], knots[low + 1], share);
    }
    return results;
}

}  // namespace bromide
