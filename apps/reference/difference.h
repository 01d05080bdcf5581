#pragma once

#include <bromide/image.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace bromide::reference {

/// The largest difference between samples of two host images, each divided by max(`scale`, |expected|) if
/// `scale` is given. Two NaNs agree. One NaN, or another shape, is infinitely far off.
template <class T, class U>
double largest_difference(const Image<T>& actual, const Image<U>& expected, double scale = 0) {
    constexpr double far_off = std::numeric_limits<double>::infinity();
    if (actual.width() != expected.width() || actual.height() != expected.height() ||
        actual.channels() != expected.channels()) {
        return far_off;
    }
    const T* a = actual.data();
    const U* b = expected.data();
    double largest = 0;
    for (std::size_t i = 0; i < static_cast<std::size_t>(actual.row_stride()) * actual.height(); ++i) {
        if (a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i]))) {
            continue;
        }
        // A long double holds any 64-bit integer exactly.
        const auto gap = static_cast<double>(std::fabs(static_cast<long double>(a[i]) - b[i]));
        const double divisor = scale > 0 ? std::max(scale, std::fabs(static_cast<double>(b[i]))) : 1;
        largest = std::max(largest, std::isnan(gap) ? far_off : gap / divisor);
    }
    return largest;
}

}  // namespace bromide::reference
