#pragma once

#include <bromide/smooth.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "reference/noise.h"
#include "reference/white.h"

// Structure-oriented smoothing as plain float64 loops over host images, to check the pipelines against.
// Results are not rounded, and fields are on the host too.

namespace bromide::reference {

inline std::size_t sample_count(const Image<double>& image) {
    return static_cast<std::size_t>(image.row_stride()) * image.height();
}

template <class T>
Image<double> as_doubles(const Image<T>& image) {
    Image<double> out(image.width(), image.height(), image.channels());
    std::copy_n(image.data(), sample_count(out), out.data());
    return out;
}

inline double dot(const Image<double>& a, const Image<double>& b) {
    return std::inner_product(a.data(), a.data() + sample_count(a), b.data(), 0.0);
}

/// y = y_factor y + x_factor x
inline void combine(double y_factor, Image<double>& y, double x_factor, const Image<double>& x) {
    std::transform(y.data(), y.data() + sample_count(y), x.data(), y.data(),
                   [=](double a, double b) { return y_factor * a + x_factor * b; });
}

/// Random positive semidefinite tensors, with entries of at most 1.
inline Image<float> noise_tensors(int width, int height, uint64_t seed) {
    Image<float> tensors = noise<float>(width, height, 3, seed);
    for (std::size_t i = 0; i < static_cast<std::size_t>(width) * height; ++i) {
        float* d = tensors.data() + 3 * i;
        d[1] = (2 * d[1] - 1) * std::sqrt(d[0] * d[2]);
    }
    return tensors;
}

/// Each cell scatters its flux to its corners, where the pipelines gather.
template <class T>
Image<double> diffusion(const Image<T>& image, double factor, const DiffusionField& field = {}) {
    const int n = image.channels();
    Image<double> out(image.width(), image.height(), n);
    for (int y = 1; y < image.height(); ++y) {
        const T *row = image.row(y), *above = image.row(y - 1);
        double *out_row = out.row(y), *out_above = out.row(y - 1);
        const float* tensors = field.tensors ? field.tensors->row(y) : nullptr;
        const float* scale = field.scale ? field.scale->row(y) : nullptr;
        for (int x = 1; x < image.width(); ++x) {
            constexpr float identity[] = {1, 0, 1};
            const float* d = tensors != nullptr ? tensors + 3 * x : identity;
            const double weight = factor * (scale != nullptr ? scale[x] : 1);
            for (int i = x * n; i < (x + 1) * n; ++i) {
                const double pp = row[i], mp = row[i - n], pm = above[i], mm = above[i - n];
                const double g1 = (pp - mp + pm - mm) / 2, g2 = (pp - pm + mp - mm) / 2;
                const double f1 = weight * (d[0] * g1 + d[1] * g2), f2 = weight * (d[1] * g1 + d[2] * g2);
                out_row[i] += (f1 + f2) / 2;
                out_above[i - n] -= (f1 + f2) / 2;
                out_above[i] += (f1 - f2) / 2;
                out_row[i - n] -= (f1 - f2) / 2;
            }
        }
    }
    return out;
}

/// Textbook conjugate gradients. All channels form one system, so before convergence only a one-channel
/// result is comparable with the library's.
template <class T>
Image<double> smooth(const Image<T>& image, double sigma, const DiffusionField& field = {},
                     double tolerance = 1e-9, int max_iterations = 100000) {
    const double factor = sigma * sigma / 2;
    Image<double> v = as_doubles(image), r = reference::diffusion(v, -factor, field), p = as_doubles(r);
    const double enough = tolerance * tolerance * dot(v, v);
    double rr = dot(r, r);
    for (int i = 0; i < max_iterations && rr > enough; ++i) {
        Image<double> q = reference::diffusion(p, factor, field);
        combine(1, q, 1, p);
        const double alpha = rr / dot(p, q), last_rr = rr;
        combine(1, v, alpha, p);
        combine(1, r, -alpha, q);
        rr = dot(r, r);
        combine(rr / last_rr, p, 1, r);
    }
    return v;
}

/// Thomas's algorithm on each line.
template <class T>
Image<double> smooth_along(const Image<T>& image, Axis axis, double sigma,
                           const std::optional<View<const float>>& scale = {}) {
    Image<double> v = as_doubles(image);
    const bool rows = axis == Axis::x;
    const int length = rows ? v.width() : v.height(), lines = rows ? v.height() : v.width();
    std::vector<double> w(length + 1), pivot(length);
    for (int line = 0; sigma >= 1 && line < lines; ++line) {
        const auto s = [&](int i) { return !scale ? 1.0 : rows ? (*scale)(i, line) : (*scale)(line, i); };
        for (int i = 0; i < length; ++i) {
            w[i + 1] = i + 1 < length ? sigma * sigma / 2 * (s(i) + s(i + 1)) / 2 : 0;
            pivot[i] = 1 + w[i] + w[i + 1] - (i > 0 ? w[i] * w[i] / pivot[i - 1] : 0);
        }
        for (int c = 0; c < v.channels(); ++c) {
            const auto at = [&](int i) -> double& { return rows ? v(i, line, c) : v(line, i, c); };
            for (int i = 1; i < length; ++i) {
                at(i) += w[i] / pivot[i - 1] * at(i - 1);
            }
            for (int i = length - 1; i >= 0; --i) {
                at(i) = (at(i) + (i + 1 < length ? w[i + 1] * at(i + 1) : 0)) / pivot[i];
            }
        }
    }
    return v;
}

/// Centred taps along one axis, with the edges repeated.
inline Image<double> correlate(const Image<double>& image, Axis axis, const std::vector<double>& taps) {
    const int n = image.channels(), radius = static_cast<int>(taps.size()) / 2;
    Image<double> out(image.width(), image.height(), n);
    for (int y = 0; y < image.height(); ++y) {
        for (int k = -radius; k <= radius; ++k) {
            const double* from = image.row(axis == Axis::y ? std::clamp(y + k, 0, image.height() - 1) : y);
            double* to = out.row(y);
            for (int x = 0; x < image.width(); ++x) {
                const int source = axis == Axis::x ? std::clamp(x + k, 0, image.width() - 1) : x;
                for (int c = 0; c < n; ++c) {
                    to[x * n + c] += taps[k + radius] * from[source * n + c];
                }
            }
        }
    }
    return out;
}

/// Cut off at 4 sigma. The Gaussian keeps a constant, and its derivative gives a ramp's slope.
inline std::vector<double> gaussian_taps(double sigma, bool derivative = false) {
    const int radius = static_cast<int>(std::ceil(4 * sigma));
    std::vector<double> taps;
    double total = 0;
    for (int k = -radius; k <= radius; ++k) {
        const double moment = derivative ? k : 1;
        total += moment * taps.emplace_back(moment * (k == 0 ? 1 : std::exp(-k * k / (2 * sigma * sigma))));
    }
    for (double& tap : taps) {
        tap /= total;
    }
    return taps;
}

inline Image<double> gaussian_blur(const Image<double>& image, double sigma) {
    return correlate(correlate(image, Axis::x, gaussian_taps(sigma)), Axis::y, gaussian_taps(sigma));
}

/// What SmoothOptions::remove_checkerboard does, for a sigma of 1 or more.
inline Image<double> without_checkerboard(const Image<double>& image) {
    const std::vector<double> taps{-1 / 16.0, 4 / 16.0, 10 / 16.0, 4 / 16.0, -1 / 16.0};
    return correlate(correlate(image, Axis::x, taps), Axis::y, taps);
}

template <class T>
Image<double> structure_tensors(const Image<T>& image, const StructureOptions& options = {}) {
    const Image<double> u = as_doubles(image);
    const std::vector<double> blur = gaussian_taps(1), slope = gaussian_taps(1, true);
    const Image<double> g1 = correlate(correlate(u, Axis::x, slope), Axis::y, blur);
    const Image<double> g2 = correlate(correlate(u, Axis::x, blur), Axis::y, slope);
    const int colours = u.channels() - (options.has_alpha ? 1 : 0);
    const double weight = 1 / (white<T> * white<T> * colours);

    Image<double> products(u.width(), u.height(), 3);
    for (int y = 0; y < u.height(); ++y) {
        for (int x = 0; x < u.width(); ++x) {
            for (int c = 0; c < colours; ++c) {
                products(x, y, 0) += weight * g1(x, y, c) * g1(x, y, c);
                products(x, y, 1) += weight * g1(x, y, c) * g2(x, y, c);
                products(x, y, 2) += weight * g2(x, y, c) * g2(x, y, c);
            }
        }
    }
    return gaussian_blur(products, options.window);
}

template <class T>
Image<double> diffusion_tensors(const Image<T>& structure, const TensorOptions& options = {}) {
    Image<double> tensors = as_doubles(structure);
    for (std::size_t i = 0; i < sample_count(tensors); i += 3) {
        double* t = tensors.data() + i;
        const double mean = (t[0] + t[2]) / 2, radius = std::hypot((t[0] - t[2]) / 2, t[1]);
        const double ratio =
            (std::max(mean - radius, 0.0) + options.epsilon) / (mean + radius + options.epsilon);
        const double excess = options.across * std::pow(ratio, options.power) - options.along;
        // Where there is no direction, both axes get the mean of the two eigenvalues.
        const double angle = std::atan2(2 * t[1], t[0] - t[2]) / 2, n1 = std::cos(angle),
                     n2 = std::sin(angle);
        t[0] = options.along + excess * (radius > 0 ? n1 * n1 : 0.5);
        t[1] = excess * n1 * n2;
        t[2] = options.along + excess * (radius > 0 ? n2 * n2 : 0.5);
    }
    return tensors;
}

}  // namespace bromide::reference
