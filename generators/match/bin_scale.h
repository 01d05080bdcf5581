#pragma once

#include <Halide.h>

namespace bromide::halide {

/// The place of a positive integer's highest bit, or one more if it rounds up to a power of two as a float.
/// Halide cannot count leading zeros in OpenCL.
inline Halide::Expr top_bit(const Halide::Expr& number) {
    return (Halide::reinterpret<int>(Halide::cast<float>(number)) >> 23) - 127;
}

/// The float nearest to bins / (high / 2 - low / 2), for finite floats, or 0 if they are equal. This is what
/// `scale_for_halved_samples` gives on the host. It is worked out in integers, because a GPU's floats would
/// round it differently, and so put some samples into other bins.
inline Halide::Expr bin_scale(const Halide::Expr& bins, const Halide::Expr& low, const Halide::Expr& high) {
    using namespace Halide;
    const auto field_of = [](const Expr& value) {
        return cast<int>(reinterpret<uint32_t>(value) >> 23 & 255);
    };
    const Expr field = max(field_of(low), field_of(high), 1);
    // In units of 2^(field - 180), which keep 30 more bits than the larger float has.
    const auto in_units = [&](const Expr& value) {
        const Expr bits = reinterpret<int>(value);
        const Expr mantissa = (bits & 0x7fffff) + select(field_of(value) > 0, 0x800000, 0);
        const Expr drop = cast<uint64_t>(min(field - max(field_of(value), 1), 63));
        const Expr size = cast<int64_t>(cast<uint64_t>(mantissa) << 30 >> drop);
        return select(bits < 0, -size, size);
    };
    const Expr span = cast<uint64_t>(in_units(high) - in_units(low));

    // Both are shifted up to 56 bits. The quotient, times 2^30, is estimated from the divisor's top bits and
    // then corrected by its remainder, which is small enough to survive the products' wrapping.
    const Expr span_shift = cast<uint64_t>(55 - top_bit(span | 1));
    const Expr bins_shift = cast<uint64_t>(55 - top_bit(bins));
    const Expr divisor = (span | cast<uint64_t>(span == 0)) << span_shift;
    const Expr dividend = cast<uint64_t>(bins) << bins_shift;
    const Expr estimate = (dividend << 7) / ((divisor >> 23) + 1);
    const Expr remainder = (dividend << 30) - estimate * divisor;
    const Expr quotient = cast<uint32_t>(estimate + remainder / divisor);

    // The lowest bit tells the conversion that something was left over, so that it rounds only once.
    const Expr rounded = reinterpret<int>(cast<float>(quotient | cast<uint32_t>(remainder % divisor != 0)));
    const Expr own_field = (rounded >> 23) + cast<int>(span_shift) - cast<int>(bins_shift) + 151 - field;
    const Expr bits = clamp(own_field, 1, 254) << 23 | (rounded & 0x7fffff);
    return reinterpret<float>(select(span == 0, 0, own_field > 254, 0x7f7fffff, bits));
}

}  // namespace bromide::halide
