#pragma once

#include <bromide/halide/transfer.h>

namespace bromide::halide {

/// `lookup` for levels of 0 to 255 in any integer type.
Block byte_lookup(const Halide::Func& levels, const Halide::Func& table, const Shape& shape,
                  const Halide::Target& target, const PointwiseTuning& tuning);

}  // namespace bromide::halide
