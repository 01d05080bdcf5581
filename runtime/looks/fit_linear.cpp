#include <algorithm>
#include <cmath>

#include "looks/methods.h"
#include "looks/moments.h"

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

/// White is 1.
struct Gaussian {
    Vector mean{};
    Matrix covariance{};

    explicit Gaussian(const Colours& colours) {
        const double white = full_scale(colours.levels.sample_type());
        for (int c = 0; c < 3; ++c) {
            const Moments moments(colours.levels, c);
            mean[c] = moments.mean / white;
            covariance[c][c] = moments.variance / (white * white);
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
/// most 1.
Matrix transport(const Matrix& source, const Matrix& reference, double level) {
    const Eigen axes(source);
    Matrix wanted = transposed(axes.vectors) * reference * axes.vectors;
    const double largest = *std::max_element(axes.values.begin(), axes.values.end());
    const double rounding = level * level * std::clamp(largest / (2 * level * level), 1e-3, 0.5);
    Vector deviations{}, inverses{};
    for (int i = 0; i < 3; ++i) {
        if (axes.values[i] < rounding) {
            const double kept = std::min(wanted[i][i], rounding);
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

}  // namespace

ColourGrid fit_linear(const Colours& source, const Colours& reference, double max_slope) {
    const Gaussian from(source), to(reference);
    const double level = 1 / full_scale(source.levels.sample_type());
    const Matrix map = Eigen(transport(from.covariance, to.covariance, level)).with([&](double gain) {
        return std::min(gain, max_slope);
    });
    ColourGrid grid = ColourGrid::identity(2);
    for (Colour& node : grid.nodes) {
        const Vector offset{node[0] - from.mean[0], node[1] - from.mean[1], node[2] - from.mean[2]};
        for (int c = 0; c < 3; ++c) {
            node[c] = static_cast<float>(to.mean[c] + map[c][0] * offset[0] + map[c][1] * offset[1] +
                                         map[c][2] * offset[2]);
        }
    }
    return grid;
}

}  // namespace bromide::detail
