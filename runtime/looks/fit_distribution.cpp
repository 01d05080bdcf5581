// Pitie, Kokaram and Dahyot's iterated 1-D matches, on cells instead of pixels. Left alone they tear smooth
// gradients apart, so after every few the cells are put back on the smooth field that best follows them.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "looks/methods.h"
#include "looks/smooth_field.h"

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

/// Colours, with shares that add up to 1.
struct Cloud {
    std::vector<Colour> colours;
    std::vector<float> shares;

    explicit Cloud(const Colours& measured) {
        for (const ColourCell& cell : measured.cells) {
            colours.push_back(cell.colour);
            shares.push_back(cell.count / static_cast<float>(measured.count()));
        }
    }

    Colour mean_through(const ColourGrid& grid) const {
        Colour mean{};
        for (std::size_t i = 0; i < colours.size(); ++i) {
            const Colour result = grid(colours[i]);
            for (int c = 0; c < 3; ++c) {
                mean[c] += shares[i] * result[c];
            }
        }
        return mean;
    }
};

/// A cloud seen along one axis.
class Projection {
public:
    Projection(const Cloud& cloud, const Colour& axis) : positions_(cloud.colours.size()) {
        std::transform(cloud.colours.begin(), cloud.colours.end(), positions_.begin(),
                       [&](const Colour& colour) {
                           return colour[0] * axis[0] + colour[1] * axis[1] + colour[2] * axis[2];
                       });
        const auto [least, most] = std::minmax_element(positions_.begin(), positions_.end());
        least_ = *least;
        bin_width_ = std::max(*most - *least, 1e-6F) / (bins - 1);
        for (std::size_t i = 0; i < positions_.size(); ++i) {
            const auto [bin, beyond] = place_of(positions_[i]);
            shares_[bin] += cloud.shares[i] * (1 - beyond);
            shares_[bin + 1] += cloud.shares[i] * beyond;
        }
    }

    /// Moves `cloud`, which this was made from, along the axis to where `reference` has the same quantile.
    void match(const Projection& reference, const Colour& axis, Cloud& cloud) const {
        const std::array<float, bins + 1> targets = matched_positions(reference);
        for (std::size_t i = 0; i < positions_.size(); ++i) {
            const auto [bin, beyond] = place_of(positions_[i]);
            const float distance = targets[bin] + (targets[bin + 1] - targets[bin]) * beyond - positions_[i];
            for (int c = 0; c < 3; ++c) {
                cloud.colours[i][c] += step * distance * axis[c];
            }
        }
    }

private:
    static constexpr int bins = 256;

    std::pair<int, float> place_of(float position) const {
        const float place = (position - least_) * (1 / bin_width_);
        const int bin = static_cast<int>(place);
        return {bin, place - static_cast<float>(bin)};
    }

    /// For each bin, the mean position of the same share of the reference. A flat area is one heavy bin,
    /// which no grid can split, and the mean is the nearest that it can come.
    std::array<float, bins + 1> matched_positions(const Projection& reference) const {
        std::array<float, bins + 1> targets{};
        int other = 0;
        double left_there = reference.shares_[0];
        for (int bin = 0; bin <= bins; ++bin) {
            const double share = shares_[bin] + 1e-12;
            double sum = 0, left_here = share;
            for (; left_here > left_there && other < bins - 1; left_there = reference.shares_[++other]) {
                sum += left_there * other;
                left_here -= left_there;
            }
            left_there -= left_here;
            targets[bin] = reference.least_ +
                           reference.bin_width_ * static_cast<float>((sum + left_here * other) / share);
        }
        return targets;
    }

    std::vector<float> positions_;
    float least_ = 0;
    float bin_width_ = 1;
    std::array<double, bins + 1> shares_{};
};

/// Three axes at right angles. Their turns come from a low-discrepancy sequence, so any few cover all
/// directions.
std::array<Colour, 3> rotated_axes(int number) {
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

/// Draws neighbouring nodes together until none is further from the next than the slope allows.
void limit_slope(ColourGrid& grid, float max_slope) {
    const float most = max_slope / static_cast<float>(grid.size - 1);
    for (bool moved = true; std::exchange(moved, false);) {
        for (int stride = 1; stride < static_cast<int>(grid.nodes.size()); stride *= grid.size) {
            for (int node = 0; node < static_cast<int>(grid.nodes.size()); ++node) {
                if (node / stride % grid.size == grid.size - 1) {
                    continue;
                }
                Colour &a = grid.nodes[node], &b = grid.nodes[node + stride];
                const Colour gap{b[0] - a[0], b[1] - a[1], b[2] - a[2]};
                const float squared = gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
                if (squared > most * most * 1.001F) {
                    moved = true;
                    // Overshooting a little ends the sweeps far sooner.
                    const float pull = (1 - 0.98F * most / std::sqrt(squared)) / 2;
                    for (int c = 0; c < 3; ++c) {
                        a[c] += pull * gap[c];
                        b[c] -= pull * gap[c];
                    }
                }
            }
        }
    }
}

}  // namespace

ColourGrid fit_distribution(const Colours& source, const Colours& reference, double max_slope) {
    const Cloud original(source), wanted(reference);
    // Rare colours weigh more than their share, since a few pixels of a wrong colour catch the eye.
    std::vector<float> weights = original.shares;
    for (float& weight : weights) {
        weight = std::pow(weight, 0.75F);
    }
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (float& weight : weights) {
        weight /= total;
    }

    SmoothField field(original.colours, weights, rounds[0], stiffness);
    Cloud moving = original;
    std::vector<Shift> shifts(weights.size());
    int rotation = 0;
    for (int size : rounds) {
        if (field.size() < size) {
            field.refine();
        }
        for (int i = 0; i < rotations_per_round; ++i) {
            for (const Colour& axis : rotated_axes(rotation++)) {
                Projection(moving, axis).match(Projection(wanted, axis), axis, moving);
            }
        }
        for (std::size_t i = 0; i < shifts.size(); ++i) {
            for (int c = 0; c < 3; ++c) {
                shifts[i][c] = moving.colours[i][c] - original.colours[i][c];
            }
        }
        field.approach(shifts, 16);
        for (std::size_t i = 0; i < shifts.size(); ++i) {
            const Shift shift = field.shift_of(i);
            for (int c = 0; c < 3; ++c) {
                moving.colours[i][c] = original.colours[i][c] + shift[c];
            }
        }
    }

    ColourGrid grid = ColourGrid::identity(grid_size);
    for (std::size_t node = 0; node < grid.nodes.size(); ++node) {
        for (int c = 0; c < 3; ++c) {
            grid.nodes[node][c] += field.nodes()[node][c];
        }
    }
    // A rare, strong colour is held back by its neighbours, and would stay tinted in a black-and-white look.
    const auto is_grey = [](const Colour& c) {
        return std::abs(c[0] - c[1]) + std::abs(c[1] - c[2]) < 1.0F / 255;
    };
    if (std::all_of(wanted.colours.begin(), wanted.colours.end(), is_grey)) {
        for (Colour& node : grid.nodes) {
            node.fill(luma_of(node));
        }
    }
    // Limiting the slope takes no notice of where the pixels are, and would move their mean.
    const Colour mean = original.mean_through(grid);
    limit_slope(grid, static_cast<float>(max_slope));
    const Colour limited_mean = original.mean_through(grid);
    for (Colour& node : grid.nodes) {
        for (int c = 0; c < 3; ++c) {
            node[c] = std::clamp(node[c] + (mean[c] - limited_mean[c]), 0.0F, 1.0F);
        }
    }
    return grid;
}

}  // namespace bromide::detail
