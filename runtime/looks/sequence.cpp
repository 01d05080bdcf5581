#include <bromide/fit.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "checks.h"
#include "looks/moments.h"

namespace bromide {

namespace {

struct Neighbour {
    const Look* look;
    int distance;  ///< In frames, with a sign.
    double weight = 0;
};

/// The frames within `radius` of `frame`, as a half-open range.
std::pair<int, int> window(std::string_view op, std::size_t count, int frame, int radius) {
    if (frame < 0 || static_cast<std::size_t>(frame) >= count || radius < 0) {
        detail::fail(ErrorCode::invalid_argument, op, "there is no frame ", frame, " with a radius of ",
                     radius, " among ", count);
    }
    return {std::max(frame - radius, 0), frame + 1 + std::min(radius, static_cast<int>(count) - 1 - frame)};
}

/// The weights that fit a straight line under a raised cosine, and read it at distance 0. A plain weighted
/// mean would bend a drift at the ends of the sequence.
void weigh(std::vector<Neighbour>& neighbours, int radius) {
    double total = 0, first = 0, second = 0;
    for (Neighbour& neighbour : neighbours) {
        neighbour.weight = 1 + std::cos(3.141592653589793 * neighbour.distance / (radius + 1.0));
        total += neighbour.weight;
        first += neighbour.weight * neighbour.distance;
        second += neighbour.weight * neighbour.distance * neighbour.distance;
    }
    for (Neighbour& neighbour : neighbours) {
        neighbour.weight *= neighbours.size() == 1
                                ? 1 / total
                                : (second - first * neighbour.distance) / (total * second - first * first);
    }
}

std::vector<TransferFunction> average_curves(const std::vector<Neighbour>& neighbours) {
    std::size_t count = 2;
    for (const Neighbour& neighbour : neighbours) {
        for (const TransferFunction& curve : neighbour.look->curves) {
            count = std::max(count, curve.values.size());
        }
    }
    std::vector<TransferFunction> curves(3, {std::vector<float>(count)});
    for (int c = 0; c < 3; ++c) {
        for (std::size_t i = 0; i < count; ++i) {
            const double level = static_cast<double>(i) / static_cast<double>(count - 1);
            double sum = 0;
            for (const auto& [look, distance, weight] : neighbours) {
                const double result = look->curves.empty() ? level : look->curves[c](level);
                sum += weight * (level + (result - level) * look->strength);
            }
            curves[c].values[i] = static_cast<float>(sum);
        }
    }
    return curves;
}

bool is_plain_grid(const Look& look) {
    return look.curves.empty() && look.only == Only::all && look.strength == 1;
}

ColourGrid average_grid(const std::vector<Neighbour>& neighbours) {
    int size = 2;
    for (const Neighbour& neighbour : neighbours) {
        size = std::max({size, neighbour.look->grid.size, is_plain_grid(*neighbour.look) ? 2 : 33});
    }
    ColourGrid grid = ColourGrid::identity(size);
    for (Colour& node : grid.nodes) {
        const Colour colour = std::exchange(node, Colour{});
        for (const auto& [look, distance, weight] : neighbours) {
            // A linear map's nodes lie outside 0..1, and must not be clamped.
            const Colour result =
                is_plain_grid(*look) && look->grid.size != 0 ? look->grid(colour) : (*look)(colour);
            for (int c = 0; c < 3; ++c) {
                node[c] += static_cast<float>(weight) * result[c];
            }
        }
    }
    return grid;
}

Look average(std::vector<Neighbour> neighbours, int radius) {
    if (neighbours.empty()) {
        return {};
    }
    weigh(neighbours, radius);
    const auto per_channel = [](const Neighbour& neighbour) { return neighbour.look->is_per_channel(); };
    Look look;
    if (std::all_of(neighbours.begin(), neighbours.end(), per_channel)) {
        look.curves = average_curves(neighbours);
    } else {
        look.grid = average_grid(neighbours);
    }
    return look;
}

/// A match is flat beyond the levels that it measured, which under a mask are not all of a frame's. There the
/// curves are made to run straight to black and to white.
void extend_curves(Look& look, const Histogram& levels) {
    for (int c = 0; c < static_cast<int>(look.curves.size()); ++c) {
        std::vector<float>& values = look.curves[c].values;
        if (static_cast<int>(values.size()) != levels.bins()) {
            continue;
        }
        const detail::Extent used(levels, std::min(c, levels.channels() - 1));
        const int white = levels.bins() - 1;
        for (int level = 0; level < used.least; ++level) {
            values[level] = values[used.least] * static_cast<float>(level) / static_cast<float>(used.least);
        }
        for (int level = used.most + 1; level <= white; ++level) {
            values[level] = 1 - (1 - values[used.most]) * static_cast<float>(white - level) /
                                    static_cast<float>(white - used.most);
        }
    }
}

}  // namespace

Look smooth_look(const std::vector<std::optional<Look>>& looks, int frame, int radius) {
    const auto [begin, end] = window("smooth_look", looks.size(), frame, radius);
    std::vector<Neighbour> neighbours;
    for (int i = begin; i < end; ++i) {
        if (const std::optional<Look>& look = looks[i]) {
            validate(*look);
            neighbours.push_back({&*look, i - frame});
        }
    }
    return average(neighbours, radius);
}

// The average of the maps to each neighbour leads to the average of their quantiles. Pooling their pixels
// instead would widen the distribution by the flicker.
Look deflicker(const std::vector<Colours>& frames, int frame, int radius, const FitOptions& options) {
    const auto [begin, end] = window("deflicker", frames.size(), frame, radius);
    std::vector<Look> looks(end - begin);
    std::vector<Neighbour> neighbours;
    for (int i = begin; i < end; ++i) {
        if (i == frame) {
            neighbours.push_back({&looks[i - begin], 0});
        } else if (!frames[i].is_flat() && !frames[frame].is_flat()) {
            looks[i - begin] = fit(frames[frame], frames[i], options);
            extend_curves(looks[i - begin], frames[frame].levels);
            neighbours.push_back({&looks[i - begin], i - frame});
        }
    }
    return average(neighbours, radius);
}

}  // namespace bromide
