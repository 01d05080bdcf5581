#pragma once

#include "common/image_arguments.h"
#include "common/samples.h"

// How much of a look's change is made:
//
//     result = source + (mask / 255) x strength x (mapped - source)

namespace bromide::halide {

/// The share of the change that a mask's value stands for. 255 gives exactly 1.
inline Halide::Expr share_of(const Halide::Expr& cover) {
    return Halide::strict_float(Halide::cast<float>(Halide::cast<int>(cover)) * (1.0F / 255));
}

/// The arguments of a pipeline that can make a part of a change. Without a mask, any bytes stand in for one.
struct BlendInputs {
    ImageInput mask{"mask"};
    Halide::GeneratorInput<bool> has_mask{"has_mask"};
    Halide::GeneratorInput<float> strength{"strength"};

    /// Before any rounding. `cover` is the mask's value.
    Halide::Expr partly(const Halide::Expr& source, const Halide::Expr& change,
                        const Halide::Expr& cover) const {
        return source + share_of(cover) * Halide::strict_float(change * strength);
    }
};

}  // namespace bromide::halide
