#pragma once

#include <Halide.h>
#include <bromide/detail/pipeline_constants.h>

// Arithmetic on interleaved samples, written so that a run-time channel count costs no division.

namespace bromide::halide {

/// Every channel count divides this, so a loop unrolled by it sees each channel at fixed positions.
constexpr int channel_period = 12;

using detail::gpu_word_bytes;
using detail::max_channels;

/// Prepares `x`, which must not be negative, for a division. On a GPU it becomes unsigned, which divides in
/// fewer instructions. On the host it stays signed, so that Halide can fold the division away in a loop that
/// is unrolled by `channel_period`.
inline Halide::Expr as_index(const Halide::Expr& x, const Halide::Target& target) {
    return target.has_gpu_feature() ? Halide::cast<uint32_t>(x) : x;
}

/// The channel of sample `x`. Of the counts 1 to 4, only 3 needs more than a mask.
inline Halide::Expr channel_of(const Halide::Expr& x, const Halide::Expr& channels,
                               const Halide::Target& target) {
    const Halide::Expr of_three = Halide::cast<int>(as_index(x, target) % 3);
    return Halide::unsafe_promise_clamped(Halide::select(channels == 3, of_three, (x % 4) & (channels - 1)),
                                          0, channels - 1);
}

/// The pixel that sample `x` belongs to.
inline Halide::Expr pixel_of(const Halide::Expr& x, const Halide::Expr& channels,
                             const Halide::Target& target) {
    const Halide::Expr of_three = Halide::cast<int>(as_index(x, target) / 3);
    return Halide::select(channels == 3, of_three, x >> Halide::cast<uint32_t>(channels / 2));
}

inline Halide::Expr divide_up(const Halide::Expr& count, const Halide::Expr& divisor) {
    return (count + divisor - 1) / divisor;
}

/// 0, written so that no compiler can see that it is 0, given a run-time `count` that is not negative.
inline Halide::Expr hidden_zero(const Halide::Expr& count) {
    return Halide::cast<int>(Halide::reinterpret<uint32_t>(count) >> 31);
}

// The next functions test the bits, because GPU code is compiled on the assumption that no float is NaN or
// infinite.

inline Halide::Expr magnitude_bits(const Halide::Expr& value) {
    return Halide::reinterpret<uint32_t>(value) & Halide::Expr(0x7fffffffU);
}

inline Halide::Expr is_finite_by_bits(const Halide::Expr& value) {
    return magnitude_bits(value) < Halide::Expr(0x7f800000U);
}

inline Halide::Expr is_nan_by_bits(const Halide::Expr& value) {
    return magnitude_bits(value) > Halide::Expr(0x7f800000U);
}

/// A sum never recovers from NaN or infinity, and an index made from one would be out of bounds.
inline Halide::Expr finite_or_zero(const Halide::Expr& value) {
    return Halide::reinterpret<float>(
        Halide::select(is_finite_by_bits(value), Halide::reinterpret<uint32_t>(value), 0));
}

/// A finite float, in the sample's own levels.
inline Halide::Expr as_number(const Halide::Expr& sample) {
    return sample.type().is_float() ? finite_or_zero(sample) : Halide::cast<float>(sample);
}

inline float white_of(const Halide::Type& sample) {
    return sample.is_float() ? 1 : static_cast<float>((1 << sample.bits()) - 1);
}

/// How many samples a GPU thread moves at once: a word of small ones, else one.
inline int gpu_lanes(const Halide::Type& type) {
    return type.bytes() < 4 ? gpu_word_bytes / type.bytes() : 1;
}

/// The samples in 64-bit `words`, whose first starts `lead` samples left of x = 0.
inline Halide::Func samples_in(const Halide::Func& words, const Halide::Type& type, const Halide::Expr& lead,
                               const std::string& name) {
    const Halide::Var x("x"), y("y");
    const int lanes = gpu_lanes(type);
    Halide::Func samples(name);
    samples(x, y) = Halide::cast(
        type, words((x + lead) / lanes, y) >> Halide::cast<uint32_t>((x + lead) % lanes * type.bits()));
    return samples;
}

}  // namespace bromide::halide
