#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace bromide::detail {

/// A small picture of floats or Triples, for the fits to work in.
template <class T>
struct Plane {
    int width = 0;
    int height = 0;
    std::vector<T> values;

    Plane() = default;
    Plane(int columns, int rows, T value = T())
        : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows, value) {}

    std::size_t size() const { return values.size(); }
    T& operator[](std::size_t i) { return values[i]; }
    const T& operator[](std::size_t i) const { return values[i]; }
    T& operator()(int x, int y) { return values[y * width + x]; }
    const T& operator()(int x, int y) const { return values[y * width + x]; }

    /// The nearest value, for a place that may lie outside.
    T nearest(int x, int y) const {
        return (*this)(std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1));
    }

    /// Bilinear, where whole numbers are the pixels' centres.
    T between(float x, float y) const {
        x = std::clamp(x, 0.0F, static_cast<float>(width - 1));
        y = std::clamp(y, 0.0F, static_cast<float>(height - 1));
        const int left = static_cast<int>(x), top = static_cast<int>(y);
        const int right = std::min(left + 1, width - 1), bottom = std::min(top + 1, height - 1);
        const float across = x - static_cast<float>(left), down = y - static_cast<float>(top);
        const auto along = [&](int row) {
            return (*this)(left, row) * (1 - across) + (*this)(right, row) * across;
        };
        return along(top) * (1 - down) + along(bottom) * down;
    }
};

/// A plane of the same size as `model`, whose values are `value_at(index)`.
template <class T, class ValueAt>
auto plane_like(const Plane<T>& model, const ValueAt& value_at) {
    Plane<std::invoke_result_t<ValueAt, std::size_t>> plane(model.width, model.height);
    for (std::size_t i = 0; i < plane.size(); ++i) {
        plane[i] = value_at(i);
    }
    return plane;
}

/// A bell-shaped blur that takes all outside the plane as 0. So divide by a blurred plane of weights. It runs
/// an exponential decay twice in each direction, which costs the same at any `sigma`, and never rounds a
/// small positive sum to a negative one as running sums do.
template <class T>
Plane<T> blurred(Plane<T> plane, float sigma) {
    // Four one-sided decays of this rate have a variance of sigma squared.
    const float variance = sigma * sigma;
    const float kept = 1 + (2 - 2 * std::sqrt(1 + variance)) / variance, taken = 1 - kept;
    const auto decay_down_and_up = [&](Plane<T>& rows) {
        const auto step = [&](int y, int previous) {
            T* row = &rows(0, y);
            const T* before = &rows(0, previous);
            const float share = y == previous ? 0 : kept;
            for (int x = 0; x < rows.width; ++x) {
                // The tiny term keeps a long decay out of the denormal numbers, which are slow.
                row[x] = row[x] * taken + before[x] * share + 1e-25F;
            }
        };
        for (int pass = 0; pass < 2; ++pass) {
            for (int y = 0; y < rows.height; ++y) {
                step(y, std::max(y - 1, 0));
            }
            for (int y = rows.height - 1; y >= 0; --y) {
                step(y, std::min(y + 1, rows.height - 1));
            }
        }
    };
    const auto transpose = [](const Plane<T>& from, Plane<T>& to) {
        for (int y = 0; y < to.height; ++y) {
            for (int x = 0; x < to.width; ++x) {
                to(x, y) = from(y, x);
            }
        }
    };
    Plane<T> turned(plane.height, plane.width);
    decay_down_and_up(plane);
    transpose(plane, turned);
    decay_down_and_up(turned);
    transpose(turned, plane);
    return plane;
}

}  // namespace bromide::detail
