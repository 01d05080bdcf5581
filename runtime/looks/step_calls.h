#pragma once

#include <bromide/apply.h>

#include "looks/look_tables.h"

// Each of a look's steps as one pass over working pixels, which can also make just a part of the change.

namespace bromide::detail {

/// The step maps `input`, and moves `source` towards the result by the strength and the mask.
struct StepImages {
    RawView source;
    RawView input;  ///< Curves and grids take no other input than their source.
    RawView out;    ///< It may be either of the two.
    std::optional<RawView> mask{};
    float strength = 1;
};

void apply_float_curves(const LookTables& tables, const StepImages& images);

/// For integers. Unlike the others it knows the look's strength, so `images.strength` is only the call's own.
void apply_level_curves(const LookTables& tables, const StepImages& images);

void apply_grid(const LookTables& tables, const StepImages& images);
void apply_points(const BakedPoints& curves, const StepImages& images);
void apply_field(const LookTables& tables, const StepImages& images, const Tile& place);

/// For bytes in colour on the host. The look may lack the grid.
void apply_grid_and_field(const LookTables& tables, const StepImages& images, const Tile& place);

}  // namespace bromide::detail
