#pragma once

#include <bromide/bromide.h>

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <vector>

#include "reference/white.h"

// The filters over windows as plain loops over host images, to check the pipelines against. Those that return
// doubles give the result before any rounding, in the image's own levels.

namespace bromide::reference {

/// Exact for integers, and more precise than any pipeline for floats.
template <class T>
using WindowSum = std::conditional_t<std::is_floating_point_v<T>, long double, uint64_t>;

template <class T>
WindowSum<T> term(T sample) {
    return std::isfinite(sample) ? sample : 0;
}

/// Sums of value(x, y) over any centred window, clipped to the image.
template <class Sum>
class Windows {
public:
    template <class Value>
    Windows(int width, int height, const Value& value)
        : width_(width), height_(height), table_((width_ + 1) * (height_ + 1)) {
        for (int y = 0; y < height; ++y) {
            Sum row = 0;
            for (int x = 0; x < width; ++x) {
                row += value(x, y);
                table_[(y + 1) * (width_ + 1) + x + 1] = at(x + 1, y) + row;
            }
        }
    }

    Sum sum(int x, int y, int64_t radius) const {
        const auto [left, right] = span(x, radius, width_);
        const auto [top, bottom] = span(y, radius, height_);
        return (at(right, bottom) - at(left, bottom)) - (at(right, top) - at(left, top));
    }

    int64_t area(int x, int y, int64_t radius) const {
        const auto [left, right] = span(x, radius, width_);
        const auto [top, bottom] = span(y, radius, height_);
        return (right - left) * (bottom - top);
    }

    long double mean(int x, int y, int64_t radius) const {
        return static_cast<long double>(sum(x, y, radius)) / area(x, y, radius);
    }

    long double blended_mean(int x, int y, double radius) const {
        const auto whole = static_cast<int64_t>(radius);
        return mean(x, y, whole) * (1 - (radius - whole)) + mean(x, y, whole + 1) * (radius - whole);
    }

private:
    static std::pair<int64_t, int64_t> span(int centre, int64_t radius, int64_t size) {
        return {std::max<int64_t>(centre - radius, 0), std::min(centre + radius + 1, size)};
    }

    Sum at(int64_t x, int64_t y) const { return table_[y * (width_ + 1) + x]; }

    int64_t width_, height_;
    std::vector<Sum> table_;
};

template <class Pixels, class Visitor>
void for_each_pixel(const Pixels& image, const Visitor& visit) {
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            visit(x, y);
        }
    }
}

/// The windows of one channel, times the last channel if `weighted`.
template <class T>
Windows<WindowSum<T>> windows_of(const Image<T>& image, int channel, bool weighted = false) {
    return {image.width(), image.height(), [&](int x, int y) {
                return term(image(x, y, channel)) * (weighted ? term(image(x, y, image.channels() - 1)) : 1);
            }};
}

/// Each sample is `value(windows, alphas, x, y)`, where `alphas` is null unless they weight that channel.
template <class Out, class T, class Value>
Image<Out> from_windows(const Image<T>& image, Alpha alpha, const Value& value) {
    Image<Out> out(image.width(), image.height(), image.channels());
    const int last = image.channels() - 1;
    const auto alphas = windows_of(image, last);
    for (int c = 0; c <= last; ++c) {
        const bool weighted = alpha == Alpha::last && c < last;
        const auto windows = windows_of(image, c, weighted);
        for_each_pixel(image, [&](int x, int y) {
            out(x, y, c) = static_cast<Out>(value(windows, weighted ? &alphas : nullptr, x, y));
        });
    }
    return out;
}

template <class T>
Image<T> box_blur(const Image<T>& image, int radius, Alpha alpha = Alpha::none) {
    return from_windows<T>(image, alpha, [&](const auto& windows, const auto* alphas, int x, int y) {
        const WindowSum<T> sum = windows.sum(x, y, radius);
        const WindowSum<T> divisor = alphas ? alphas->sum(x, y, radius) : windows.area(x, y, radius);
        return divisor > 0 ? (sum + (std::is_integral_v<T> ? divisor / 2 : 0)) / divisor : 0;
    });
}

/// `radius_at(x, y)` must not be negative.
template <class T, class Radius>
Image<double> blur_by_radius(const Image<T>& image, const Radius& radius_at, Alpha alpha) {
    return from_windows<double>(image, alpha, [&](const auto& windows, const auto* alphas, int x, int y) {
        const double radius = std::min<double>(radius_at(x, y), std::max(image.width(), image.height()));
        const long double weight = alphas ? alphas->blended_mean(x, y, radius) : 1;
        return weight > 0 ? windows.blended_mean(x, y, radius) / weight : 0;
    });
}

template <class T>
Image<double> variable_blur(const Image<T>& image, const Image<float>& radii, Alpha alpha = Alpha::none) {
    return blur_by_radius(
        image, [&](int x, int y) { return radii(x, y) > 0 ? radii(x, y) : 0; }, alpha);
}

template <class T, class D>
Image<double> depth_of_field(const Image<T>& image, const Image<D>& depth, float focus, float max_radius,
                             Alpha alpha = Alpha::none) {
    const auto radius_at = [&](int x, int y) {
        const double level = depth(x, y) / white<D>;
        return std::isnan(level) ? 0 : max_radius * std::abs(std::clamp(level, 0.0, 1.0) - focus);
    };
    return blur_by_radius(image, radius_at, alpha);
}

struct Statistics {
    Image<double> mean;
    Image<double> variance;
};

template <class T>
Statistics local_statistics(const Image<T>& image, int radius) {
    const int width = image.width(), height = image.height();
    Statistics out{{width, height, image.channels()}, {width, height, image.channels()}};
    for (int c = 0; c < image.channels(); ++c) {
        const auto sums = windows_of(image, c);
        const Windows<WindowSum<T>> squares(
            width, height, [&](int x, int y) { return term(image(x, y, c)) * term(image(x, y, c)); });
        for_each_pixel(image, [&](int x, int y) {
            const long double mean = sums.mean(x, y, radius);
            out.mean(x, y, c) = static_cast<double>(mean);
            out.variance(x, y, c) =
                static_cast<double>(std::max(squares.mean(x, y, radius) - mean * mean, 0.0L));
        });
    }
    return out;
}

/// Results for integer images are clamped to the type's range.
template <class T, class G>
Image<double> guided_filter(const Image<T>& image, const Image<G>& guide, int radius, float epsilon) {
    const int width = image.width(), height = image.height();
    const auto box_means = [&](const auto& value) {
        const Windows<long double> windows(width, height, value);
        Image<double> means(width, height);
        for_each_pixel(means,
                       [&](int x, int y) { means(x, y) = static_cast<double>(windows.mean(x, y, radius)); });
        return means;
    };
    Image<double> out(width, height, image.channels());
    for (int c = 0; c < image.channels(); ++c) {
        const auto p = [&](int x, int y) { return static_cast<double>(term(image(x, y, c))); };
        const auto g = [&](int x, int y) {
            return static_cast<double>(term(guide(x, y, guide.channels() == 1 ? 0 : c))) / white<G>;
        };
        const Image<double> mean_p = box_means(p), mean_g = box_means(g);
        const Image<double> mean_gp = box_means([&](int x, int y) { return g(x, y) * p(x, y); });
        const Image<double> mean_gg = box_means([&](int x, int y) { return g(x, y) * g(x, y); });
        const auto a = [&](int x, int y) {
            return (mean_gp(x, y) - mean_g(x, y) * mean_p(x, y)) /
                   (mean_gg(x, y) - mean_g(x, y) * mean_g(x, y) + epsilon);
        };
        const Image<double> mean_a = box_means(a);
        const Image<double> mean_b =
            box_means([&](int x, int y) { return mean_p(x, y) - a(x, y) * mean_g(x, y); });
        for_each_pixel(image, [&](int x, int y) {
            const double value = mean_a(x, y) * g(x, y) + mean_b(x, y);
            out(x, y, c) = std::is_integral_v<T> ? std::clamp(value, 0.0, white<T>) : value;
        });
    }
    return out;
}

}  // namespace bromide::reference
