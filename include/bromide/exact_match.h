#pragma once

#include <bromide/image.h>

#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

// Histogram matching as scikit-image does it, for samples of any integer or float type. Each distinct value
// is counted by itself. The reference is not rescaled to the image's depth, and results are not rounded.

namespace bromide {

struct NumberType {
    enum class Kind { unsigned_integer, signed_integer, floating };

    Kind kind = Kind::unsigned_integer;
    int bytes = 1;  ///< 1, 2, 4 or 8. A float has at least 2.

    template <class T>
    static constexpr NumberType of() {
        static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "samples are numbers of at most 64 bits");
        return {std::is_floating_point_v<T> ? Kind::floating
                : std::is_signed_v<T>       ? Kind::signed_integer
                                            : Kind::unsigned_integer,
                sizeof(T)};
    }
};

/// How often each value occurs in one channel. If there are more than `most_values`, the lowest bits of every
/// sample are cleared first: as few as leave no more than that many.
struct ValueCounts {
    /// 65,536, and room for both zeros and for several kinds of NaN.
    static constexpr std::size_t most_values = 65600;

    NumberType type{};
    int cleared_bits = 0;
    std::vector<uint64_t> patterns{};  ///< The bits of each value, in rising order as unsigned integers.
    std::vector<uint64_t> counts{};    ///< One for each pattern. It is 0 for a value that a mask left out.

    /// Gives exactly the counts of both sets of samples together. They must have one type.
    ValueCounts& operator+=(const ValueCounts& other);
};

/// What each of the source's `patterns` becomes: the reference's value at the same share of the samples,
/// interpolated between its neighbours. NaN counts as the highest value. Throws if the reference has no
/// samples, or if a mask left out all of the source's.
std::vector<double> matched_values(const ValueCounts& source, const ValueCounts& reference);

namespace detail {

/// For one channel: an element of the output's type for each of the patterns of `values`.
struct Replacements {
    const ValueCounts* values;
    const void* results;
};

std::vector<ValueCounts> count_values(const RawView& image, NumberType type, const RawView* mask);
void replace_values(const RawView& image, const std::vector<Replacements>& channels, const RawView& out);
void require_result_for_each(const std::vector<ValueCounts>& values, const std::vector<std::size_t>& sizes);

}  // namespace detail

/// Counts each of 1 to 4 channels, on any device. A one-channel `mask` leaves out the pixels where it is 0.
template <class In, class T = ElementOf<In>>
std::vector<ValueCounts> count_values(const In& image, std::optional<View<const uint8_t>> mask = {}) {
    return detail::count_values(detail::readable<T>(image), NumberType::of<T>(),
                                mask ? &mask->raw() : nullptr);
}

/// Gives each sample the result for its value. `values` are counted from this image, or from a larger one
/// that it is a part of; any other value takes the result of a neighbouring pattern. Results have the
/// samples' size, or a larger one of 32 or 64 bits. `out` may be the image itself.
template <class In, class Out, class T = ElementOf<In>, class Result = ElementOf<Out>>
void replace_values(const In& image, const std::vector<ValueCounts>& values,
                    const std::vector<std::vector<Result>>& results, Out&& out) {
    std::vector<std::size_t> sizes(results.size());
    std::vector<detail::Replacements> channels(values.size());
    for (std::size_t c = 0; c < results.size(); ++c) {
        sizes[c] = results[c].size();
    }
    detail::require_result_for_each(values, sizes);
    for (std::size_t c = 0; c < values.size(); ++c) {
        channels[c] = {&values[c], results[c].data()};
    }
    detail::replace_values(detail::readable<T>(image), channels, detail::writable<Result>(out));
}

namespace detail {

/// Integers are truncated, and wrap around as NumPy's do. Beyond 64 bits, and for NaN, they are 0.
template <class Result>
Result truncated(double value) {
    if constexpr (std::is_floating_point_v<Result>) {
        return static_cast<Result>(value);
    } else if (value >= 0 && value < 0x1p64) {
        return static_cast<Result>(static_cast<uint64_t>(value));
    } else {
        return value < 0 && value >= -0x1p63 ? static_cast<Result>(static_cast<int64_t>(value)) : 0;
    }
}

}  // namespace detail

/// All three steps. The reference has the image's channels, and any type, size and device.
template <class In, class Reference, class Out, class Result = ElementOf<Out>>
void match_exactly(const In& image, const Reference& reference, Out&& out) {
    if (image.channels() != reference.channels()) {
        throw Error(ErrorCode::shape_mismatch, "match_exactly: the reference has another number of channels");
    }
    const std::vector<ValueCounts> present = count_values(image), wanted = count_values(reference);
    std::vector<std::vector<Result>> results(present.size());
    for (std::size_t c = 0; c < present.size(); ++c) {
        for (const double value : matched_values(present[c], wanted[c])) {
            results[c].push_back(detail::truncated<Result>(value));
        }
    }
    replace_values(image, present, results, out);
}

}  // namespace bromide
