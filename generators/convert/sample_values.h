#pragma once

#include <Halide.h>

#include "common/samples.h"

// Samples of each type as floats, and back. Half floats are their 16 bits.

namespace bromide::halide {

inline Halide::Expr half_to_float(const Halide::Expr& half) {
    using namespace Halide;
    const Expr bits = cast<uint32_t>(half), magnitude = bits & 0x7fff;
    // The exponent's bias grows from 15 to 127, and the largest exponent stays the largest.
    const Expr normal = (magnitude << 13) + select(magnitude >= 0x7c00, Expr(224U << 23), Expr(112U << 23));
    const Expr subnormal = reinterpret<uint32_t>(cast<float>(cast<int>(magnitude)) * 0x1p-24F);
    return reinterpret<float>(select(magnitude < 0x400, subnormal, normal) | (bits & 0x8000) << 16);
}

/// Rounds to nearest, ties to even. A finite value stays finite.
inline Halide::Expr float_to_half(const Halide::Expr& value) {
    using namespace Halide;
    const Expr magnitude = magnitude_bits(value);
    const Expr normal = min((magnitude - Expr(112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13, 0x7bff);
    const Expr tiny = reinterpret<float>(min(magnitude, Expr(113U << 23)));
    const Expr subnormal = cast<uint32_t>(cast<int>(round(tiny * 0x1p24F)));
    const Expr payload = magnitude >> 13 & 0x3ff;
    const Expr not_finite = select(is_nan_by_bits(value) && payload == 0, Expr(0x200U), payload) | 0x7c00;
    const Expr unsigned_half =
        select(!is_finite_by_bits(value), not_finite, magnitude < Expr(113U << 23), subnormal, normal);
    return cast<uint16_t>(unsigned_half | (reinterpret<uint32_t>(value) >> 16 & 0x8000));
}

/// A sample in its own levels. `type` is what its bits mean.
inline Halide::Expr level_of(const Halide::Expr& sample, const Halide::Type& type) {
    return type == Halide::Float(16) ? half_to_float(sample) : Halide::cast<float>(sample);
}

/// For an integer type or a float.
inline float white_level(const Halide::Type& type) {
    return type.is_int() ? static_cast<float>((1 << (type.bits() - 1)) - 1) : white_of(type);
}

/// The nearest level to a finite `value` in which white is 1, with halves up.
inline Halide::Expr nearest_level(const Halide::Expr& value, const Halide::Type& type) {
    using namespace Halide;
    const float power = white_level(type) + 1;
    const Expr inside = clamp(value, type.is_int() ? -power / (power - 1) : 0.0F, 1.0F);
    const Expr level = floor(inside * (power - 1) + 0.5F);
    // A product just below a half may have been rounded up to it. White is one less than a power of two, and
    // a product with that power is exact, so this comparison finds out.
    const Expr too_high = strict_float(inside * power - (level - 0.5F)) < inside;
    return cast(type, cast<int>(level) - select(too_high, 1, 0));
}

}  // namespace bromide::halide
