#pragma once

#include "common/samples.h"

namespace bromide::halide {

/// The arithmetic on either side of a float sample's lookup. `Curves` says what the three numbers mean.
struct FloatCurve {
    Halide::Expr last, source_min, scale;

    /// From 0 to the index of the last value.
    Halide::Expr position_of(const Halide::Expr& sample) const {
        using namespace Halide;
        // Keeps NaN and infinities out of the arithmetic, which is compiled as if there were none.
        const Expr largest = (reinterpret<uint32_t>(sample) & Expr(0x80000000U)) | Expr(0x7f7fffffU);
        const Expr finite =
            reinterpret<float>(select(is_finite_by_bits(sample), reinterpret<uint32_t>(sample), largest));
        const Expr scaled = strict_float((finite * 0.5F - source_min * 0.5F) * scale), end = max(last, 0.0F);
        return select(scale == 0, select(finite > source_min, end, 0.0F),
                      strict_float(clamp(scaled, 0.0F, end)));
    }

    /// The result for a sample whose position is `weight` of the way from one value to the next.
    Halide::Expr result_of(const Halide::Expr& sample, const Halide::Expr& weight, const Halide::Expr& below,
                           const Halide::Expr& above) const {
        using namespace Halide;
        return reinterpret<float>(select(last < 0 || is_nan_by_bits(sample), reinterpret<uint32_t>(sample),
                                         reinterpret<uint32_t>(below + (above - below) * weight)));
    }
};

}  // namespace bromide::halide
