#pragma once

#include <Halide.h>

namespace bromide::halide {

/// value x 2^exponent, for an exponent that no float could hold. What would be denormal is 0, and what is too
/// large has the magnitude `beyond`, which is given as its bits.
inline Halide::Expr times_power_of_two(const Halide::Expr& value, const Halide::Expr& exponent, int beyond) {
    using namespace Halide;
    const Expr bits = reinterpret<int>(value), own = bits >> 23 & 255, moved = own + exponent;
    const Expr magnitude = select(own == 0 || moved <= 0, 0, moved >= 255, beyond,
                                  clamp(moved, 0, 254) << 23 | (bits & 0x7FFFFF));
    return reinterpret<float>(magnitude | (bits & INT32_MIN));
}

constexpr int largest_float_bits = 0x7F7FFFFF, infinity_bits = 0x7F800000;

/// digits x 2^exponent, where digits is under 2^63. It stands in for a double that is not negative.
struct WideNumber {
    WideNumber(const Halide::Expr& digits, const Halide::Expr& exponent = 0)
        : digits(Halide::cast<uint64_t>(digits)), exponent(exponent) {}

    /// The digits of the same number at another exponent, rounded down.
    Halide::Expr digits_at(const Halide::Expr& other) const {
        const auto bits = [](const Halide::Expr& count) {
            return Halide::cast<uint64_t>(Halide::clamp(count, 0, 63));
        };
        return digits << bits(exponent - other) >> bits(other - exponent);
    }

    /// The same number, with its highest bit at `place` or just below.
    WideNumber with_top_bit(int place) const {
        const Halide::Expr top = (Halide::reinterpret<int>(Halide::cast<float>(digits | 1)) >> 23) - 127;
        const Halide::Expr moved = exponent + top - place;
        return {digits_at(moved), moved};
    }

    Halide::Expr to_float(int beyond) const {
        return times_power_of_two(Halide::cast<float>(digits), exponent, beyond);
    }

    Halide::Expr digits, exponent;
};

/// Good to 56 bits.
inline WideNumber times(const WideNumber& one, const WideNumber& other) {
    const WideNumber a = one.with_top_bit(62), b = other.with_top_bit(62);
    const auto high = [](const WideNumber& number) { return number.digits >> 32; };
    const auto low = [](const WideNumber& number) {
        return number.digits & Halide::Expr(uint64_t{UINT32_MAX});
    };
    return {high(a) * high(b) + ((high(a) * low(b) + low(a) * high(b)) >> 32), a.exponent + b.exponent + 64};
}

/// Good to 28 bits, which is more than a float keeps. OpenCL's own division of floats may be 2.5 places off.
inline WideNumber quotient(const WideNumber& dividend, const WideNumber& divisor) {
    const WideNumber a = dividend.with_top_bit(62), b = divisor.with_top_bit(30);
    return {a.digits / Halide::max(b.digits, 1), a.exponent - b.exponent};
}

/// By how much `a` exceeds `b`, or 0.
inline WideNumber excess(const WideNumber& a, const WideNumber& b) {
    const Halide::Expr exponent = Halide::max(a.exponent, b.exponent), taken = b.digits_at(exponent);
    return {Halide::max(a.digits_at(exponent), taken) - taken, exponent};
}

/// sum x 2^exponent / divisor as a float, for a signed sum.
inline Halide::Expr float_quotient(const Halide::Expr& sum, const Halide::Expr& exponent,
                                   const Halide::Expr& divisor) {
    const Halide::Expr magnitude =
        quotient({Halide::abs(sum), exponent}, divisor).to_float(largest_float_bits);
    return Halide::select(sum < 0, -magnitude, magnitude);
}

}  // namespace bromide::halide
