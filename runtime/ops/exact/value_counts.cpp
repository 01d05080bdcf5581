#include "ops/exact/value_counts.h"

#include <algorithm>
#include <array>
#include <functional>

#include "checks.h"

namespace bromide {

namespace {

/// Patterns come in rising order, so one that is there already is the last.
void append(ValueCounts& values, uint64_t pattern, uint64_t count) {
    pattern &= detail::kept_bits(values.cleared_bits);
    if (values.patterns.empty() || values.patterns.back() != pattern) {
        values.patterns.push_back(pattern);
        values.counts.push_back(0);
    }
    values.counts.back() += count;
}

ValueCounts merged(const ValueCounts& a, const ValueCounts& b, int cleared_bits) {
    ValueCounts both{a.type, cleared_bits};
    for (std::size_t i = 0, k = 0; i < a.patterns.size() || k < b.patterns.size();) {
        if (k == b.patterns.size() || (i < a.patterns.size() && a.patterns[i] <= b.patterns[k])) {
            append(both, a.patterns[i], a.counts[i]);
            ++i;
        } else {
            append(both, b.patterns[k], b.counts[k]);
            ++k;
        }
    }
    return both;
}

}  // namespace

void detail::limit_values(ValueCounts& values) {
    std::size_t left = values.patterns.size();
    if (left <= ValueCounts::most_values) {
        return;
    }
    // Two neighbours become one when the highest bit in which they differ is cleared.
    std::array<std::size_t, 64> joined_by{};
    for (std::size_t i = 1; i < left; ++i) {
        ++joined_by[63 - __builtin_clzll(values.patterns[i - 1] ^ values.patterns[i])];
    }
    int cleared_bits = 0;
    while (left > ValueCounts::most_values) {
        left -= joined_by[cleared_bits++];
    }
    values = merged(values, {}, cleared_bits);
}

void detail::require_valid(std::string_view op, const ValueCounts& values) {
    const int bytes = values.type.bytes, least = values.type.kind == NumberType::Kind::floating ? 2 : 1;
    if (bytes < least || (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 8)) {
        fail(ErrorCode::invalid_argument, op, "no number of this kind has ", bytes, " bytes");
    }
    require_between(op, "cleared_bits", values.cleared_bits, 0, std::max(8 * bytes - 16, 0));
    const std::vector<uint64_t>& patterns = values.patterns;
    const bool rise =
        std::adjacent_find(patterns.begin(), patterns.end(), std::greater_equal()) == patterns.end();
    const bool fit = patterns.empty() || bytes == 8 || patterns.back() >> 8 * bytes == 0;
    if (!rise || !fit || patterns.size() != values.counts.size()) {
        fail(ErrorCode::invalid_argument, op,
             "the patterns must rise, fit their type, and have a count each");
    }
}

ValueCounts& ValueCounts::operator+=(const ValueCounts& other) {
    constexpr std::string_view op = "ValueCounts";
    detail::require_valid(op, *this);
    detail::require_valid(op, other);
    if (patterns.empty()) {
        return *this = other;
    }
    if (!other.patterns.empty() && (type.kind != other.type.kind || type.bytes != other.type.bytes)) {
        detail::fail(ErrorCode::invalid_argument, op, "cannot add the counts of two types of number");
    }
    *this = merged(*this, other, std::max(cleared_bits, other.cleared_bits));
    detail::limit_values(*this);
    return *this;
}

}  // namespace bromide
