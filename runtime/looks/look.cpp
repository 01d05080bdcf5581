#include <bromide/look.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "checks.h"
#include "looks/look_steps.h"
#include "looks/point_curve.h"
#include "looks/tetrahedron.h"

namespace bromide {

using detail::fail;

namespace {

constexpr std::string_view op = "look";

void require_size(int size) {
    if (size < 2 || size > ColourGrid::most_size) {
        fail(ErrorCode::invalid_argument, op, "a grid's size is ", size, ", and must be 2 to ",
             ColourGrid::most_size);
    }
}

void require_whole(const ColourGrid& grid) {
    require_size(grid.size);
    const std::size_t count = static_cast<std::size_t>(grid.size) * grid.size * grid.size;
    if (grid.nodes.size() != count) {
        fail(ErrorCode::shape_mismatch, op, "a grid of size ", grid.size, " needs ", count, " nodes, not ",
             grid.nodes.size());
    }
}

void require_three_curves(const Look& look) {
    for (const std::size_t count :
         {look.curves.size(), look.input_curves.size(), look.output_curves.size()}) {
        if (count != 0 && count != 3) {
            fail(ErrorCode::shape_mismatch, op, "takes three curves or none, not ", count);
        }
    }
}

bool is_finite(const Colour& colour) {
    return std::all_of(colour.begin(), colour.end(), [](float value) { return std::isfinite(value); });
}

/// Gives `colour` this luma. What would then leave the range is desaturated, since clamping would move the
/// luma.
Colour with_luma(Colour colour, float luma, const Range& range) {
    const float own = luma_of(colour);
    const auto [least, most] = std::minmax({colour[0], colour[1], colour[2]});
    const float tiny = 1e-6F;
    const float room = std::min({1.0F, (luma - range.min + tiny) / (own - least + tiny),
                                 (range.max - luma + tiny) / (most - own + tiny)});
    for (float& value : colour) {
        value = luma + (value - own) * room;
    }
    return colour;
}

Colour clamped(Colour colour, const Range& range) {
    for (float& value : colour) {
        value = std::clamp(value, range.min, range.max);
    }
    return colour;
}

void require_valid_grid(const ColourGrid& grid) {
    if (grid.size == 0 && grid.nodes.empty()) {
        return;
    }
    require_whole(grid);
    const auto bad = std::find_if_not(grid.nodes.begin(), grid.nodes.end(), is_finite);
    if (bad != grid.nodes.end()) {
        fail(ErrorCode::invalid_argument, op, "the grid's node ", bad - grid.nodes.begin(), " is not finite");
    }
    for (int c = 0; c < 3; ++c) {
        const float span = grid.domain_max[c] - grid.domain_min[c];
        if (!std::isnormal(span) || span < 0) {
            fail(ErrorCode::invalid_argument, op, "the grid's domain, ", grid.domain_min[c], " to ",
                 grid.domain_max[c], ", is not a finite, rising range");
        }
    }
}

void require_valid_field(const ColourField& field) {
    constexpr int most_nodes = 4096;
    const int least = field.width == 0 ? 0 : 1;
    detail::require_between(op, "field.width", field.width, 0, most_nodes);
    detail::require_between(op, "field.height", field.height, least, most_nodes);
    for (const auto* nodes : {&field.gains, &field.offsets}) {
        if (nodes->size() != static_cast<std::size_t>(field.width) * field.height) {
            fail(ErrorCode::shape_mismatch, op, "a field of ", field.width, "x", field.height, " has ",
                 field.gains.size(), " gains and ", field.offsets.size(), " offsets");
        }
        if (!std::all_of(nodes->begin(), nodes->end(), is_finite)) {
            fail(ErrorCode::invalid_argument, op, "a gain or an offset of the field is not finite");
        }
    }
}

}  // namespace

ColourGrid ColourGrid::identity(int size) {
    require_size(size);
    ColourGrid grid{size, {}};
    grid.nodes.reserve(static_cast<std::size_t>(size) * size * size);
    const auto at = [last = static_cast<float>(size - 1)](int node) {
        return static_cast<float>(node) / last;
    };
    for (int node = 0; node < size * size * size; ++node) {
        grid.nodes.push_back({at(node % size), at(node / size % size), at(node / size / size)});
    }
    return grid;
}

Colour ColourGrid::operator()(const Colour& colour) const {
    require_whole(*this);
    Colour position;
    for (int c = 0; c < 3; ++c) {
        const float share = (colour[c] - domain_min[c]) / (domain_max[c] - domain_min[c]);
        position[c] = std::fmin(std::fmax(share, 0.0F), 1.0F) * static_cast<float>(size - 1);
    }
    const detail::Triple blend =
        detail::Tetrahedron(position, size).blend([&](int node) { return detail::triple_of(nodes[node]); });
    return {blend[0], blend[1], blend[2]};
}

double detail::after_curves(const Look& look, int channel, double value) {
    value = look.input_curves.empty() ? value : look.input_curves[channel](value);
    return look.curves.empty() ? value : look.curves[channel](value);
}

Colour detail::after_steps(const Look& look, Colour colour) {
    require_three_curves(look);
    if (!look.is_global()) {
        fail(ErrorCode::invalid_argument, op, "this look ",
             look.bands.empty() ? "depends on the place in the picture" : "is for a picture of bands",
             ", so it is no map from one colour to another");
    }
    for (int c = 0; c < 3; ++c) {
        colour[c] = static_cast<float>(after_curves(look, c, colour[c]));
    }
    colour = look.grid.size != 0 ? look.grid(colour) : colour;
    for (std::size_t c = 0; c < look.output_curves.size(); ++c) {
        colour[c] = static_cast<float>(look.output_curves[c](colour[c]));
    }
    return colour;
}

Colour Look::operator()(const Colour& colour) const {
    Colour result = clamped(detail::after_steps(*this, colour), range);
    if (only == Only::tone) {
        result = with_luma(clamped(colour, range), luma_of(result), range);
    } else if (only == Only::colour) {
        result = with_luma(result, luma_of(clamped(colour, range)), range);
    }
    for (int c = 0; c < 3; ++c) {
        result[c] = result[c] * strength + colour[c] * (1 - strength);
    }
    return clamped(result, range);
}

void validate(const Look& look) {
    require_three_curves(look);
    for (const TransferFunction& curve : look.curves) {
        detail::require_valid(curve);
    }
    for (const auto* curves : {&look.input_curves, &look.output_curves}) {
        for (const PointCurve& curve : *curves) {
            detail::require_valid(curve);
        }
    }
    detail::require_between(op, "the strength", look.strength, 0, 1);
    detail::require_between(op, "range.min", look.range.min, -FLT_MAX, 0);
    detail::require_between(op, "range.max", look.range.max, 1, FLT_MAX);
    require_valid_grid(look.grid);
    require_valid_field(look.field);
    for (const Look& band : look.bands) {
        if (!band.bands.empty()) {
            fail(ErrorCode::invalid_argument, op, "the look of a band has bands of its own");
        }
        validate(band);
    }
}

ColourGrid sample_grid(const Look& look, int size) {
    validate(look);
    ColourGrid grid = ColourGrid::identity(size);
    std::transform(grid.nodes.begin(), grid.nodes.end(), grid.nodes.begin(), std::cref(look));
    return grid;
}

}  // namespace bromide
