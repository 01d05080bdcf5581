#pragma once

#include <bromide/halide/block.h>

namespace bromide::halide {

/// result(x, y) = table(input(x, y), channel), for uint8 or uint16 input. The table has an entry for
/// every level, and is read for all of channels 0 to 3.
Block lookup(const Halide::Func& input, const Halide::Func& table, const Shape& shape,
             const Halide::Target& target, const PointwiseTuning& tuning = {});

/// Curves for float samples. Each Func but `values` takes the sample's x.
struct Curves {
    Halide::Func values;    ///< values(i, channel): the results, with the last one repeated once.
    Halide::Expr capacity;  ///< The most values that a channel has, that repeat included.
    Halide::Func last;      ///< The index of the last value, as a float. Negative passes the channel through.
    Halide::Func source_min;  ///< The sample that gives values(0).
    Halide::Func scale;       ///< Entries per 2 units of sample, or 0 for a step at source_min.
};

/// Interpolates each float sample in its channel's curve. NaN stays NaN.
Block transfer(const Halide::Func& input, const Curves& curves, const Halide::Expr& channels,
               const Halide::Target& target, const PointwiseTuning& tuning = {});

}  // namespace bromide::halide
