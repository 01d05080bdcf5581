#include "looks/sequences/average.h"

#include <utility>

#include "looks/look_steps.h"
#include "looks/methods/arithmetic.h"
#include "looks/methods/plane.h"
#include "looks/point_curve.h"

namespace bromide::detail {

namespace {

using Looks = std::vector<WeightedLook>;

template <class Test>
bool any_look(const Looks& looks, const Test& test) {
    return std::any_of(looks.begin(), looks.end(),
                       [&](const WeightedLook& each) { return test(*each.look); });
}

/// Of the looks that pass the test, the one whose frame is nearest; or null.
template <class Test>
const Look* heaviest(const Looks& looks, const Test& test) {
    const WeightedLook* best = nullptr;
    for (const WeightedLook& each : looks) {
        if (test(*each.look) && (best == nullptr || each.weight > best->weight)) {
            best = &each;
        }
    }
    return best == nullptr ? nullptr : best->look;
}

double through_curves(const Look& look, int c, double value) {
    double result = after_curves(look, c, value);
    result = look.output_curves.empty() ? result : look.output_curves[c](result);
    return value + (result - value) * look.strength;
}

TransferFunction average_curve(const Looks& looks, int c) {
    std::size_t count = 2;
    for (const WeightedLook& each : looks) {
        for (const TransferFunction& curve : each.look->curves) {
            count = std::max(count, curve.values.size());
        }
    }
    std::vector<double> sums(count);
    for (const auto& [look, weight] : looks) {
        const TransferFunction* curve = look->curves.empty() ? nullptr : &look->curves[c];
        if (curve != nullptr && curve->values.size() == count && look->strength == 1 &&
            curve->source_min == 0 && curve->source_max == 1 && curve->target_min == 0 &&
            curve->target_max == 1) {
            // The usual case needs no interpolation, which matters for the 65,536 levels of 16 bits.
            for (std::size_t i = 0; i < count; ++i) {
                sums[i] += weight * curve->values[i];
            }
        } else {
            for (std::size_t i = 0; i < count; ++i) {
                sums[i] += weight *
                           through_curves(*look, c, static_cast<double>(i) / static_cast<double>(count - 1));
            }
        }
    }
    return {{sums.begin(), sums.end()}};
}

/// Takes its points from the nearest frame's curve, which has them where that frame has its pixels.
PointCurve average_point_curve(const Looks& looks, int c, const Range& range) {
    constexpr std::size_t most_points = 4096;
    PointCurve curve{{range.min, range.max}, {}};
    for (int level = 0; level <= 255; ++level) {
        curve.inputs.push_back(static_cast<float>(level) / 255);
    }
    if (const Look* nearest = heaviest(looks, [](const Look& look) { return !look.input_curves.empty(); })) {
        const std::vector<float>& inputs = nearest->input_curves[c].inputs;
        const std::size_t count = inputs.size(), stride = count / most_points + 1;
        // The points at the ends lie far apart, so none of those is left out.
        for (std::size_t i = 0; i < count; i += i < 256 || i + 256 + stride >= count ? 1 : stride) {
            curve.inputs.push_back(inputs[i]);
        }
    }
    std::sort(curve.inputs.begin(), curve.inputs.end());
    curve.inputs.erase(std::unique(curve.inputs.begin(), curve.inputs.end()), curve.inputs.end());
    for (const float input : curve.inputs) {
        double sum = 0;
        for (const auto& [look, weight] : looks) {
            sum += weight * through_curves(*look, c, input);
        }
        curve.outputs.push_back(static_cast<float>(sum));
    }
    return curve;
}

bool is_plain_grid(const Look& look) {
    return look.curves.empty() && !has_point_curves(look) && look.only == Only::all && look.strength == 1;
}

/// A plain grid's result is not clamped, since a linear map's nodes lie outside 0..1. That map also goes on
/// beyond its domain, where a neighbouring frame may have colours.
Colour result_of(const Look& look, const Colour& colour) {
    if (!is_plain_grid(look)) {
        return look(colour);
    }
    const ColourGrid& grid = look.grid;
    if (grid.size == 0) {
        return colour;
    }
    Triple result = triple_of(grid(colour));
    for (int c = 0; grid.size == 2 && c < 3; ++c) {
        const float beyond = colour[c] - std::clamp(colour[c], grid.domain_min[c], grid.domain_max[c]);
        result += (triple_of(grid.nodes[1 << c]) - triple_of(grid.nodes[0])) *
                  (beyond / (grid.domain_max[c] - grid.domain_min[c]));
    }
    return as_colour(result);
}

/// The input at which a rising curve gives `output`.
float input_for(const PointCurve& curve, float output) {
    return static_cast<float>(inverse_of(curve)(output));
}

void average_grids(const Looks& looks, Look& mean) {
    int size = 2;
    Colour least{HUGE_VALF, HUGE_VALF, HUGE_VALF}, most{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    for (const auto& [look, weight] : looks) {
        size = std::max({size, look->grid.size, is_plain_grid(*look) ? 2 : 33});
        for (int c = 0; c < 3 && (look->grid.size != 0 || !is_plain_grid(*look)); ++c) {
            least[c] = std::min(least[c], is_plain_grid(*look) ? look->grid.domain_min[c] : look->range.min);
            most[c] = std::max(most[c], is_plain_grid(*look) ? look->grid.domain_max[c] : look->range.max);
        }
    }

    // HDR looks space their nodes unevenly, by a curve. The mean follows the nearest frame's.
    const Look* shaped = heaviest(looks, [](const Look& look) {
        const auto rises = [](const PointCurve& curve) {
            return std::is_sorted(curve.outputs.begin(), curve.outputs.end());
        };
        return look.grid.size != 0 && !look.input_curves.empty() &&
               std::all_of(look.input_curves.begin(), look.input_curves.end(), rises);
    });
    size = shaped != nullptr ? std::max(shaped->grid.size, 33) : size;
    std::array<PointCurve, 3> to_node;
    for (int c = 0; c < 3; ++c) {
        const float from = shaped != nullptr ? shaped->grid.domain_min[c] : least[c];
        const float to = shaped != nullptr ? shaped->grid.domain_max[c] : most[c];
        for (int node = 0; node < size; ++node) {
            const float share = static_cast<float>(node) / static_cast<float>(size - 1),
                        place = from + share * (to - from);
            to_node[c].inputs.push_back(shaped != nullptr ? input_for(shaped->input_curves[c], place)
                                                          : place);
            to_node[c].outputs.push_back(share);
        }
    }
    if (shaped != nullptr) {
        mean.input_curves.assign(to_node.begin(), to_node.end());
    } else {
        mean.grid.domain_min = least;
        mean.grid.domain_max = most;
    }

    std::vector<Colour> colours(size * size * size);
    for (int node = 0; node < size * size * size; ++node) {
        colours[node] = {to_node[0].inputs[node % size], to_node[1].inputs[node / size % size],
                         to_node[2].inputs[node / size / size]};
    }
    mean.grid.size = size;
    mean.grid.nodes.resize(colours.size());
    for (const auto& [look, weight] : looks) {
        const bool has_these_nodes = shaped == nullptr && is_plain_grid(*look) && look->grid.size == size &&
                                     look->grid.domain_min == least && look->grid.domain_max == most;
        for (std::size_t node = 0; node < colours.size(); ++node) {
            const Colour result = has_these_nodes ? look->grid.nodes[node] : result_of(*look, colours[node]);
            for (int c = 0; c < 3; ++c) {
                mean.grid.nodes[node][c] += static_cast<float>(weight) * result[c];
            }
        }
    }
}

/// Averages `part(look)` in place of each look.
template <class Part>
Look average_of_parts(const Looks& looks, const Part& part) {
    std::vector<Look> parts(looks.size());
    Looks weighted;
    for (std::size_t i = 0; i < looks.size(); ++i) {
        parts[i] = part(*looks[i].look);
        weighted.push_back({&parts[i], looks[i].weight});
    }
    return average(weighted);
}

Look average_bands(const Looks& looks, std::size_t count) {
    Look mean;
    for (std::size_t band = 0; band < count; ++band) {
        mean.bands.push_back(average_of_parts(looks, [&](const Look& look) {
            Look part = band < look.bands.size() ? look.bands[band] : Look();
            part.strength *= look.strength;
            return part;
        }));
    }
    return mean;
}

void add_field(std::vector<Colour>& sums, const ColourField& mean, const ColourField& field,
               const std::vector<Colour>& values, float weight) {
    Plane<Triple> plane(field.width, field.height);
    std::transform(values.begin(), values.end(), plane.values.begin(), triple_of);
    const auto place = [](int i, int count, int their_count) {
        return (static_cast<float>(i) + 0.5F) * static_cast<float>(their_count) / static_cast<float>(count) -
               0.5F;
    };
    for (int i = 0; i < mean.width * mean.height; ++i) {
        const Triple value = plane.between(place(i % mean.width, mean.width, field.width),
                                           place(i / mean.width, mean.height, field.height));
        sums[i] = as_colour(triple_of(sums[i]) + weight * value);
    }
}

/// The steps before the field, the field and the strength are each averaged alone. That is near enough for
/// looks as alike as those of neighbouring frames.
Look average_with_fields(const Looks& looks, const Look& nearest) {
    Look mean = average_of_parts(looks, [](const Look& look) {
        return Look{look.curves,       look.grid,          Only::all, 1,
                    look.input_curves, look.output_curves, {},        look.range};
    });
    const std::size_t count = nearest.field.gains.size();
    mean.field = {nearest.field.width, nearest.field.height, std::vector<Colour>(count),
                  std::vector<Colour>(count)};
    const ColourField no_change{1, 1, {{1, 1, 1}}, {{0, 0, 0}}};
    double strength = 0;
    for (const auto& [look, weight] : looks) {
        const ColourField& field = look->field.width == 0 ? no_change : look->field;
        add_field(mean.field.gains, mean.field, field, field.gains, static_cast<float>(weight));
        add_field(mean.field.offsets, mean.field, field, field.offsets, static_cast<float>(weight));
        strength += weight * look->strength;
    }
    mean.only = nearest.only;
    mean.strength = std::clamp(static_cast<float>(strength), 0.0F, 1.0F);
    return mean;
}

}  // namespace

Look average(const Looks& looks) {
    if (looks.empty()) {
        return {};
    }
    if (const Look* banded = heaviest(looks, [](const Look& look) { return !look.bands.empty(); })) {
        return average_bands(looks, banded->bands.size());
    }
    if (const Look* nearest = heaviest(looks, [](const Look& look) { return look.field.width != 0; })) {
        return average_with_fields(looks, *nearest);
    }

    Look mean;
    for (const WeightedLook& each : looks) {
        mean.range = {std::min(mean.range.min, each.look->range.min),
                      std::max(mean.range.max, each.look->range.max)};
    }
    if (any_look(looks, [](const Look& look) { return !look.is_per_channel(); })) {
        average_grids(looks, mean);
    } else if (any_look(looks, has_point_curves) || !(mean.range == Range{0, 1})) {
        for (int c = 0; c < 3; ++c) {
            mean.input_curves.push_back(average_point_curve(looks, c, mean.range));
        }
    } else if (any_look(looks, [](const Look& look) { return !look.curves.empty(); })) {
        for (int c = 0; c < 3; ++c) {
            mean.curves.push_back(average_curve(looks, c));
        }
    }
    return mean;
}

}  // namespace bromide::detail
