#pragma once

#include <Halide.h>

#include <array>

namespace bromide::halide {

using Rgb = std::array<Halide::Expr, 3>;

/// The colour whose channel c is `value(c)`.
template <class Value>
Rgb each_channel(const Value& value) {
    return {value(0), value(1), value(2)};
}

inline Halide::Expr luma_of(const Rgb& colour) {
    return 0.299F * colour[0] + 0.587F * colour[1] + 0.114F * colour[2];
}

inline Halide::Expr all_equal(const Rgb& colour, const Halide::Expr& value) {
    using Halide::cast;
    return cast<float>(colour[0]) == value && cast<float>(colour[1]) == value &&
           cast<float>(colour[2]) == value;
}

}  // namespace bromide::halide
