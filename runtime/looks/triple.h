#pragma once

#include <bromide/look.h>

namespace bromide::detail {

/// Three numbers and a zero, which the processor works on at once.
using Triple = float __attribute__((vector_size(16)));

inline Triple triple_of(const Colour& colour) {
    return Triple{colour[0], colour[1], colour[2], 0};
}

}  // namespace bromide::detail
