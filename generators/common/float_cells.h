#pragma once

#include <Halide.h>

#include "common/samples.h"

namespace bromide::halide {

/// The cell that a float falls in, among cells of any widths. runtime/looks/float_cells.h describes them, and
/// makes `spans`, which has a row for each channel.
inline Halide::Expr cell_of(const Halide::Expr& sample, const Halide::Func& spans,
                            const Halide::Expr& channel) {
    using namespace Halide;
    const Expr middle(0x80000000U), magnitude = magnitude_bits(sample);
    const Expr key = select(reinterpret<int>(sample) < 0, middle - magnitude, middle + magnitude);
    const Expr span = spans(cast<int>(key >> 16), channel);
    return (reinterpret<int>(span) >> 5) + cast<int>((key & 0xffff) >> (span & 31));
}

}  // namespace bromide::halide
