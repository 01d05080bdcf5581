#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "looks/methods.h"
#include "looks/moments.h"
#include "looks/ranks.h"

namespace bromide::detail {

namespace {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;

constexpr Matrix unit{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Matrix operator*(const Matrix& a, const Matrix& b) {
    Matrix product{};
    for (int i = 0; i < 9; ++i) {
        for (int k = 0; k < 3; ++k) {
            product[i / 3][i % 3] += a[i / 3][k] * b[k][i % 3];
        }
    }
    return product;
}

Matrix transposed(const Matrix& m) {
    return {{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

Matrix diagonal(const Vector& values) {
    return {{{values[0], 0, 0}, {0, values[1], 0}, {0, 0, values[2]}}};
}

/// Of a symmetric matrix, by Jacobi's rotations.
struct Eigen {
    Vector values{};
    Matrix vectors = unit;  ///< As columns.

    explicit Eigen(Matrix m) {
        for (int step = 0; step < 30; ++step) {
            const int p = step % 3, q = (step + 1) % 3;
            const double angle = m[p][q] == 0 ? 0 : std::atan(2 * m[p][q] / (m[q][q] - m[p][p])) / 2;
            Matrix turn = unit;
            turn[p][p] = turn[q][q] = std::cos(angle);
            turn[p][q] = std::sin(angle);
            turn[q][p] = -turn[p][q];
            m = transposed(turn) * m * turn;
            vectors = vectors * turn;
        }
        values = {m[0][0], m[1][1], m[2][2]};
    }

    /// The matrix with `change` made to each eigenvalue.
    template <class Change>
    Matrix with(const Change& change) const {
        return vectors * diagonal({change(values[0]), change(values[1]), change(values[2])}) *
               transposed(vectors);
    }
};

/// One channel's mean and variance, where white is 1.
std::pair<double, double> spread_of(const Colours& colours, int channel) {
    if (colours.ranks.empty()) {
        const Moments moments(colours.levels, channel);
        const double white = full_scale(colours.levels.sample_type());
        return {moments.mean / white, moments.variance / (white * white)};
    }
    const auto total = static_cast<double>(colours.count());
    double mean = 0, variance = 0;
    for (const auto& [value, count] : colours.ranks[channel]) {
        mean += value * (static_cast<double>(count) / total);
    }
    for (const auto& [value, count] : colours.ranks[channel]) {
        variance += (value - mean) * (value - mean) * (static_cast<double>(count) / total);
    }
    return {mean, variance};
}

/// White is 1.
struct Gaussian {
    Vector mean{};
    Matrix covariance{};

    explicit Gaussian(const Colours& colours) {
        for (int c = 0; c < 3; ++c) {
            std::tie(mean[c], covariance[c][c]) = spread_of(colours, c);
        }
        for (int c = 0; c < 3; ++c) {
            const int next = (c + 1) % 3;
            const double of_difference =
                colours.squared_differences[c] / static_cast<double>(colours.count()) -
                (mean[c] - mean[next]) * (mean[c] - mean[next]);
            covariance[c][next] = covariance[next][c] =
                (covariance[c][c] + covariance[next][next] - of_difference) / 2;
        }
    }
};

/// S^-1/2 (S^1/2 R S^1/2)^1/2 S^-1/2, worked along the axes of S. Along one where the source holds nothing
/// but rounding, as across the grey of a grey picture, there is nothing to stretch, and the gain is at
/// most 1. With `keeps_faint`, it is 1: beside a bright highlight, real colours may be that faint.
Matrix transport(const Matrix& source, const Matrix& reference, double level, bool keeps_faint) {
    const Eigen axes(source);
    Matrix wanted = transposed(axes.vectors) * reference * axes.vectors;
    const double largest = *std::max_element(axes.values.begin(), axes.values.end());
    const double rounding = level * level * std::clamp(largest / (2 * level * level), 1e-3, 0.5);
    Vector deviations{}, inverses{};
    for (int i = 0; i < 3; ++i) {
        if (axes.values[i] < rounding) {
            const double kept = keeps_faint ? rounding : std::min(wanted[i][i], rounding);
            for (int k = 0; k < 3; ++k) {
                wanted[i][k] = wanted[k][i] = k == i ? kept : 0;
            }
        }
        deviations[i] = std::sqrt(std::max(axes.values[i], rounding));
        inverses[i] = 1 / deviations[i];
    }
    const Matrix root = Eigen(diagonal(deviations) * wanted * diagonal(deviations)).with([](double value) {
        return std::sqrt(std::max(value, 0.0));
    });
    return axes.vectors * diagonal(inverses) * root * diagonal(inverses) * transposed(axes.vectors);
}

/// In one dimension the Monge-Kantorovich map is the ratio of the deviations.
Look grey_line(const Colours& source, const Colours& reference, double max_slope) {
    const auto [from_mean, from_variance] = spread_of(source, 0);
    const auto [to_mean, to_variance] = spread_of(reference, 0);
    const double slope = std::min(from_variance > 0 ? std::sqrt(to_variance / from_variance) : 1, max_slope);
    const double at_black = to_mean - slope * from_mean;
    const auto result = [&](double value) { return static_cast<float>(at_black + slope * value); };
    Look look;
    if (source.ranks.empty()) {
        look.curves.assign(3, {{result(0), result(1)}});
    } else {
        const auto [least, most] = range_of(source);
        look.input_curves.assign(3, {{least, most}, {result(least), result(most)}});
    }
    return look;
}

/// The identity over 0..1, or over ranked values with room for a brighter picture to which the look is later
/// given.
ColourGrid corners_around(const Colours& source) {
    ColourGrid grid = ColourGrid::identity(2);
    if (source.ranks.empty()) {
        return grid;
    }
    const auto [least, most] = range_of(source);
    // A float keeps the most digits near the lower corner, so that stays near the usual values.
    const float span = std::max({most - least, std::abs(most) * 1e-5F, 1e-20F});
    const float low = least - std::min(span, 4 * std::abs(quantile_of(source.ranks[1], 0.5F) - least));
    const float high = std::min(most + 16 * std::min(span, 1e30F), std::numeric_limits<float>::max());
    grid.domain_min.fill(low);
    grid.domain_max.fill(high);
    for (Colour& node : grid.nodes) {
        std::transform(node.begin(), node.end(), node.begin(),
                       [&](float corner) { return corner == 0 ? low : high; });
    }
    return grid;
}

/// The step between the values that the source was measured in.
double level_of(const Colours& source) {
    if (source.ranks.empty()) {
        return 1 / full_scale(source.levels.sample_type());
    }
    const auto [least, most] = range_of(source);
    return std::max((static_cast<double>(most) - least) / 16384, 1e-30);
}

}  // namespace

Look fit_linear(const Colours& source, const Colours& reference, double max_slope) {
    if (source.is_grey() && reference.is_grey()) {
        return grey_line(source, reference, max_slope);
    }
    const Colours ours = source.in_colour();
    const Gaussian from(ours), to(reference.in_colour());
    const Matrix map = Eigen(transport(from.covariance, to.covariance, level_of(ours), !ours.ranks.empty()))
                           .with([&](double gain) { return std::min(gain, max_slope); });
    ColourGrid grid = corners_around(ours);
    for (Colour& node : grid.nodes) {
        const Vector offset{node[0] - from.mean[0], node[1] - from.mean[1], node[2] - from.mean[2]};
        for (int c = 0; c < 3; ++c) {
            node[c] = static_cast<float>(to.mean[c] + map[c][0] * offset[0] + map[c][1] * offset[1] +
                                         map[c][2] * offset[2]);
        }
    }
    return {{}, grid};
}

}  // namespace bromide::detail
