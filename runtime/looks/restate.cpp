#include "looks/restate.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "looks/look_steps.h"

namespace bromide::detail {

namespace {

bool operator==(const TransferFunction& a, const TransferFunction& b) {
    return std::tie(a.values, a.source_min, a.source_max, a.target_min, a.target_max) ==
           std::tie(b.values, b.source_min, b.source_max, b.target_min, b.target_max);
}

bool operator==(const PointCurve& a, const PointCurve& b) {
    return a.inputs == b.inputs && a.outputs == b.outputs;
}

template <class Curve>
bool are_equal(const std::vector<Curve>& curves) {
    return curves.empty() || (curves[0] == curves[1] && curves[0] == curves[2]);
}

/// A curve with `result(grey)` for each level of the type, or for 16 bits of floats.
template <class Result>
TransferFunction tabulated(SampleType type, const Result& result) {
    TransferFunction curve{std::vector<float>(type == SampleType::uint8 ? 256 : 65536)};
    for (std::size_t i = 0; i < curve.values.size(); ++i) {
        curve.values[i] = result(static_cast<float>(i) / static_cast<float>(curve.values.size() - 1));
    }
    return curve;
}

Look for_grey(Look look, SampleType type) {
    const float strength = std::exchange(look.strength, 1);
    const TransferFunction curve = tabulated(type, [&](float grey) {
        return luma_of(look({grey, grey, grey}));
    });
    return {{curve, curve, curve}, {}, Only::all, strength};
}

Look without_point_curves(Look look, SampleType type) {
    ColourGrid grid = std::exchange(look.grid, {});
    std::vector<TransferFunction> curves;
    curves.reserve(3);
    for (int c = 0; c < 3; ++c) {
        curves.push_back(tabulated(type, [&](float level) {
            const double result = after_curves(look, c, level);
            // Far beyond any grid's domain, and finite in any levels.
            return static_cast<float>(
                std::clamp(look.output_curves.empty() ? result : look.output_curves[c](result), -1e30, 1e30));
        }));
    }
    return {curves, std::move(grid), look.only, look.strength};
}

void swap_red_and_blue(Look& look) {
    std::reverse(look.curves.begin(), look.curves.end());
    std::reverse(look.input_curves.begin(), look.input_curves.end());
    std::reverse(look.output_curves.begin(), look.output_curves.end());
    ColourGrid& grid = look.grid;
    for (auto* colours : {&grid.nodes, &look.field.gains, &look.field.offsets}) {
        std::for_each(colours->begin(), colours->end(),
                      [](Colour& colour) { std::swap(colour[0], colour[2]); });
    }
    std::swap(grid.domain_min[0], grid.domain_min[2]);
    std::swap(grid.domain_max[0], grid.domain_max[2]);
    const int size = grid.size;
    for (int node = 0; node < size * size * size; ++node) {
        const int mirrored = (node % size * size + node / size % size) * size + node / size / size;
        if (node < mirrored) {
            std::swap(grid.nodes[node], grid.nodes[mirrored]);
        }
    }
}

}  // namespace

bool has_equal_channels(const Look& look) {
    return look.is_per_channel() && are_equal(look.curves) && are_equal(look.input_curves) &&
           are_equal(look.output_curves);
}

bool suits_integers(const Look& look) {
    return look.is_global() && (look.output_curves.empty() || look.grid.size == 0);
}

bool suits_grey(const Look& look, SampleType type) {
    return look.is_global() &&
           (type != SampleType::float32 || (!has_point_curves(look) && look.range == Range{0, 1}));
}

Look restated(Look look, SampleType type, int channels, bool reversed) {
    if (channels < 3 && !has_equal_channels(look)) {
        return for_grey(std::move(look), type);
    }
    if (type != SampleType::float32 && has_point_curves(look)) {
        look = without_point_curves(std::move(look), type);
    }
    if (reversed) {
        swap_red_and_blue(look);
    }
    return look;
}

}  // namespace bromide::detail
