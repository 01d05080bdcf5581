#include <bromide/look.h>

#include <algorithm>
#include <cmath>

#include "checks.h"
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
    if (!look.curves.empty() && look.curves.size() != 3) {
        fail(ErrorCode::shape_mismatch, op, "takes three curves or none, not ", look.curves.size());
    }
}

bool is_finite(const Colour& colour) {
    return std::all_of(colour.begin(), colour.end(), [](float value) { return std::isfinite(value); });
}

/// Gives `colour` this luma. What would then leave 0..1 is desaturated, since clamping would move the luma.
Colour with_luma(Colour colour, float luma) {
    const float own = luma_of(colour);
    const auto [least, most] = std::minmax({colour[0], colour[1], colour[2]});
    const float tiny = 1e-6F;
    const float room =
        std::min({1.0F, (luma + tiny) / (own - least + tiny), (1 - luma + tiny) / (most - own + tiny)});
    for (float& value : colour) {
        value = luma + (value - own) * room;
    }
    return colour;
}

Colour clamped(Colour colour) {
    for (float& value : colour) {
        value = std::clamp(value, 0.0F, 1.0F);
    }
    return colour;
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

Colour Look::operator()(const Colour& colour) const {
    require_three_curves(*this);
    Colour result = colour;
    for (std::size_t c = 0; c < curves.size(); ++c) {
        result[c] = static_cast<float>(curves[c](colour[c]));
    }
    result = clamped(grid.size != 0 ? grid(result) : result);
    if (only == Only::tone) {
        result = with_luma(clamped(colour), luma_of(result));
    } else if (only == Only::colour) {
        result = with_luma(result, luma_of(clamped(colour)));
    }
    for (int c = 0; c < 3; ++c) {
        result[c] = result[c] * strength + colour[c] * (1 - strength);
    }
    return clamped(result);
}

void validate(const Look& look) {
    require_three_curves(look);
    std::for_each(look.curves.begin(), look.curves.end(), detail::require_valid);
    detail::require_between(op, "the strength", look.strength, 0, 1);
    const ColourGrid& grid = look.grid;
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

ColourGrid sample_grid(const Look& look, int size) {
    validate(look);
    ColourGrid grid = ColourGrid::identity(size);
    std::transform(grid.nodes.begin(), grid.nodes.end(), grid.nodes.begin(), std::cref(look));
    return grid;
}

}  // namespace bromide
