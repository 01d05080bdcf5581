// Pitie, Kokaram and Dahyot's iterated 1-D matches, on cells instead of pixels. Left alone they tear smooth
// gradients apart, so after every few the cells are put back on the smooth field that best follows them.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "checks.h"
#include "looks/methods.h"
#include "looks/methods/slope_limit.h"
#include "looks/point_curve.h"
#include "looks/smooth_field.h"
#include "looks/unit_scale.h"

namespace bromide::detail {

namespace {

constexpr int grid_size = 33;

/// The grid of each round. Coarse ones carry the broad shifts out to colours that the source lacks.
constexpr std::array rounds{5, 5, 9, 9, 17, 17, 17, 17, 17, grid_size, grid_size, grid_size};
constexpr int rotations_per_round = 8;

/// Three times this doubles the distance that is left. A third gains little, and roughens skies.
constexpr float stiffness = 0.003F;

/// The share of each 1-D match that is made. Less than all of it leaves less trace of the last axes.
constexpr float step = 0.7F;

/// Three at right angles.
using Axes = std::array<Colour, 3>;

/// Colours, with shares that add up to 1.
struct Cloud {
    std::vector<Triple> colours;
    std::vector<float> shares;

    Cloud(const Colours& measured, const UnitScale& scale) {
        const auto is_sound = [&](const ColourCell& cell) {
            const auto in_range = [&](float value) {
                return measured.ranks.empty() ? value >= 0 && value < 1.001F : std::isfinite(value);
            };
            return std::isfinite(cell.count) && cell.count > 0 &&
                   std::all_of(cell.colour.begin(), cell.colour.end(), in_range);
        };
        if (measured.cells.empty() || !std::all_of(measured.cells.begin(), measured.cells.end(), is_sound)) {
            fail(ErrorCode::invalid_argument, "fit",
                 "the distribution method needs cells, with counts above 0 and colours from 0 to 1");
        }
        const auto pixels = static_cast<float>(measured.count());
        for (const ColourCell& cell : measured.cells) {
            colours.push_back(triple_of(scale.is_identity() ? cell.colour : scale(cell.colour)));
            shares.push_back(cell.count / pixels);
        }
    }

    Triple mean_through(const ColourGrid& grid) const {
        Triple mean{};
        for (std::size_t i = 0; i < colours.size(); ++i) {
            mean += shares[i] * triple_of(grid({colours[i][0], colours[i][1], colours[i][2]}));
        }
        return mean;
    }

    bool is_grey() const {
        return std::all_of(colours.begin(), colours.end(), [](Triple colour) {
            return std::abs(colour[0] - colour[1]) + std::abs(colour[1] - colour[2]) < 1.0F / 255;
        });
    }
};

/// A cloud seen along three axes. A move along one does not show along the others, so all are matched at
/// once.
class Projection {
public:
    /// It keeps its memory from one cloud to the next.
    void take(const Cloud& cloud, const Axes& axes) {
        std::array<Triple, 3> along_channel{};
        for (int c = 0; c < 3; ++c) {
            along_axis_[c] = triple_of(axes[c]);
            along_channel[c] = triple_of({axes[0][c], axes[1][c], axes[2][c]});
        }
        places_.resize(cloud.colours.size());
        Triple least = combined(along_channel, cloud.colours[0]), most = least;
        std::transform(cloud.colours.begin(), cloud.colours.end(), places_.begin(), [&](Triple colour) {
            const Triple position = combined(along_channel, colour);
            least = least < position ? least : position;
            most = most > position ? most : position;
            return position;
        });
        const Triple bin_width = (most - least + 1e-6F) / (bins - 1);
        for (Triple& place : places_) {
            place = (place - least) / bin_width;
        }
        least_ = least;
        bin_width_ = bin_width;
        count(cloud.shares);
    }

    /// Moves `cloud`, which this has taken, towards where `reference` has the same quantiles.
    void match(const Projection& reference, Cloud& cloud) const {
        // For each axis and bin: the move at its start, and what that gains up to the next.
        std::array<std::array<std::array<Triple, 2>, bins>, 3> moves;
        for (int axis = 0; axis < 3; ++axis) {
            const std::array<float, bins + 1> targets = matched_positions(reference, axis);
            const auto move = [&](int bin) {
                return step * (targets[bin] - least_[axis] - bin_width_[axis] * bin) * along_axis_[axis];
            };
            for (int bin = 0; bin < bins; ++bin) {
                moves[axis][bin] = {move(bin), move(bin + 1) - move(bin)};
            }
        }
        for (std::size_t i = 0; i < places_.size(); ++i) {
            const auto [bin, beyond] = split(places_[i]);
            const auto &first = moves[0][bin[0]], &second = moves[1][bin[1]], &third = moves[2][bin[2]];
            cloud.colours[i] +=
                first[0] + second[0] + third[0] + combined({first[1], second[1], third[1]}, beyond);
        }
    }

private:
    static constexpr int bins = 256;
    using Bins = int __attribute__((vector_size(16)));

    static Triple combined(const std::array<Triple, 3>& directions, Triple amounts) {
        return amounts[0] * directions[0] + amounts[1] * directions[1] + amounts[2] * directions[2];
    }

    static std::pair<Bins, Triple> split(Triple place) {
        const Bins bin = __builtin_convertvector(place, Bins);
        return {bin, place - __builtin_convertvector(bin, Triple)};
    }

    /// A colour is shared between the two bins around it.
    void count(const std::vector<float>& shares) {
        // What passes to the next bin along each axis, and in the fourth place the whole share.
        std::array<std::array<Triple, bins>, 3> sums{};
        for (std::size_t i = 0; i < places_.size(); ++i) {
            const auto [bin, beyond] = split(places_[i]);
            const Triple parts = shares[i] * (beyond + Triple{0, 0, 0, 1});
            for (int axis = 0; axis < 3; ++axis) {
                sums[axis][bin[axis]] += parts;
            }
        }
        shares_ = {};
        for (int axis = 0; axis < 3; ++axis) {
            for (int bin = 0; bin < bins; ++bin) {
                shares_[axis][bin] += sums[axis][bin][3] - sums[axis][bin][axis];
                shares_[axis][bin + 1] = sums[axis][bin][axis];
            }
        }
    }

    /// For each bin, the mean position of the same share of the reference. A flat area is one heavy bin,
    /// which no grid can split, and the mean is the nearest that it can come.
    std::array<float, bins + 1> matched_positions(const Projection& reference, int axis) const {
        const auto &here = shares_[axis], &there = reference.shares_[axis];
        std::array<float, bins + 1> targets{};
        int other = 0;
        double left_there = there[0];
        for (int bin = 0; bin <= bins; ++bin) {
            const double share = here[bin] + 1e-12;
            double sum = 0, left_here = share;
            while (left_here > left_there && other < bins - 1) {
                sum += left_there * other;
                left_here -= left_there;
                left_there = there[++other];
            }
            left_there -= left_here;
            targets[bin] = reference.least_[axis] +
                           reference.bin_width_[axis] * static_cast<float>((sum + left_here * other) / share);
        }
        return targets;
    }

    std::array<Triple, 3> along_axis_{};
    std::vector<Triple> places_;  ///< In bins.
    Triple least_{}, bin_width_{};
    std::array<std::array<double, bins + 1>, 3> shares_{};
};

/// The turns come from a low-discrepancy sequence, so any few cover all directions.
Axes rotated_axes(int number) {
    const auto spread = [number](double ratio) { return std::fmod(0.5 + number * ratio, 1.0); };
    constexpr double turn = 6.283185307179586;
    const double share = spread(0.8191725133961645);
    const double first = turn * spread(0.6710436067037893), second = turn * spread(0.5497004779019703);
    const auto part = [](double square, double wave) { return static_cast<float>(std::sqrt(square) * wave); };
    const float w = part(1 - share, std::sin(first)), x = part(1 - share, std::cos(first));
    const float y = part(share, std::sin(second)), z = part(share, std::cos(second));
    return {{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
             {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
             {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)}}};
}

std::vector<float> even_points(int count) {
    std::vector<float> points(count);
    for (int i = 0; i < count; ++i) {
        points[i] = static_cast<float>(i) / static_cast<float>(count - 1);
    }
    return points;
}

/// Rare colours weigh more than their share, since a few pixels of a wrong colour catch the eye.
std::vector<float> weights_of(std::vector<float> shares) {
    for (float& share : shares) {
        share = std::pow(share, 0.75F);
    }
    const float total = std::accumulate(shares.begin(), shares.end(), 0.0F);
    for (float& share : shares) {
        share /= total;
    }
    return shares;
}

ColourGrid transport(Cloud moving, const Cloud& wanted) {
    SmoothField field(moving.colours, weights_of(moving.shares), rounds[0], stiffness);
    Projection present, reference;
    int rotation = 0;
    for (int size : rounds) {
        if (field.size() < size) {
            field.refine();
        }
        for (int i = 0; i < rotations_per_round; ++i) {
            const Axes axes = rotated_axes(rotation++);
            present.take(moving, axes);
            reference.take(wanted, axes);
            present.match(reference, moving);
        }
        field.approach(moving.colours, 16);
        moving.colours = field.shifted_colours();
    }

    ColourGrid grid = ColourGrid::identity(grid_size);
    for (std::size_t node = 0; node < grid.nodes.size(); ++node) {
        for (int c = 0; c < 3; ++c) {
            grid.nodes[node][c] += field.nodes()[node][c];
        }
    }
    return grid;
}

/// The look that spreads a picture over 0..1, maps it by the grid, and takes the result back to the
/// reference's values.
Look between_scales(const UnitScale& from, ColourGrid grid, const UnitScale& to) {
    Look look{{}, std::move(grid)};
    if (from.is_straight()) {
        look.grid.domain_min.fill(from.to_unit.inputs[0]);
        look.grid.domain_max.fill(from.to_unit.inputs[1]);
    } else {
        look.input_curves.assign(3, from.to_unit);
    }
    const PointCurve back = inverse_of(to.to_unit);
    if (!to.is_straight()) {
        look.output_curves.assign(3, back);
        return look;
    }
    for (Colour& node : look.grid.nodes) {
        std::transform(node.begin(), node.end(), node.begin(),
                       [&](float value) { return static_cast<float>(back(value)); });
    }
    return look;
}

}  // namespace

Look fit_distribution(const Colours& source, const Colours& reference, double max_slope) {
    const UnitScale from(source), to(reference);
    const Cloud original(source, from), wanted(reference, to);
    ColourGrid grid = transport(original, wanted);
    // A rare, strong colour is held back by its neighbours, and would stay tinted in a black-and-white look.
    if (wanted.is_grey()) {
        for (Colour& node : grid.nodes) {
            node.fill(luma_of(node));
        }
    }
    // Limiting the slope takes no notice of where the pixels are, and would move their mean.
    Triple mean_lost{};
    if (std::isfinite(max_slope)) {
        mean_lost = original.mean_through(grid);
        limit_slope(grid, even_points(grid.size),
                    static_cast<float>(max_slope * from.usual_span / to.usual_span));
        mean_lost -= original.mean_through(grid);
    }
    for (Colour& node : grid.nodes) {
        for (int c = 0; c < 3; ++c) {
            node[c] = std::clamp(node[c] + mean_lost[c], 0.0F, 1.0F);
        }
    }
    return between_scales(from, std::move(grid), to);
}

}  // namespace bromide::detail
