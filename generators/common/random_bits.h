#pragma once

#include <Halide.h>

namespace bromide::halide {

/// 32 bits that look random, and depend only on a place and a seed.
inline Halide::Expr random_bits(const Halide::Expr& x, const Halide::Expr& y, const Halide::Expr& seed) {
    using namespace Halide;
    Expr bits = cast<uint32_t>(x) * Expr(0x9e3779b1U) + cast<uint32_t>(y) * Expr(0x85ebca77U) +
                reinterpret<uint32_t>(seed) * Expr(0xc2b2ae3dU);
    bits = (bits ^ (bits >> 16)) * Expr(0x7feb352dU);
    return (bits ^ (bits >> 15)) * Expr(0x846ca68bU);
}

}  // namespace bromide::halide
