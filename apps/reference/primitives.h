#pragma once

#include <bromide/bromide.h>

#include <algorithm>
#include <limits>
#include <type_traits>
#include <vector>

// Scan, table, transpose and add as plain loops over host images, to check the pipelines against.

namespace bromide::reference {

/// Floats are summed in more precision than any pipeline has, and integers as unsigned so that they wrap.
template <class T>
using Accumulator = std::conditional_t<std::is_floating_point_v<T>, long double, uint64_t>;

/// What a reference returns for results of type T.
template <class T>
using Exact = std::conditional_t<std::is_floating_point_v<T>, double, T>;

template <class T>
Image<T> add(const Image<T>& first, const Image<T>& second) {
    Image<T> out(first.width(), first.height(), first.channels());
    std::transform(first.data(), first.data() + first.row_stride() * first.height(), second.data(),
                   out.data(), [](T a, T b) {
                       if constexpr (std::is_floating_point_v<T>) {
                           return a + b;
                       } else if constexpr (sizeof(T) < 4) {
                           return static_cast<T>(std::min<int>(a + b, std::numeric_limits<T>::max()));
                       } else {
                           return static_cast<T>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
                       }
                   });
    return out;
}

template <class T>
Image<T> transpose(const Image<T>& image) {
    const int channels = image.channels();
    Image<T> out(image.height(), image.width(), channels);
    T* turned = out.data();
    for (int y = 0; y < image.height(); ++y) {
        const T* row = image.row(y);
        for (int x = 0; x < image.width(); ++x) {
            std::copy_n(row + x * channels, channels, turned + x * out.row_stride() + y * channels);
        }
    }
    return out;
}

template <class T>
Image<Exact<T>> scan(const Image<T>& image, Axis axis, Scan kind) {
    const int channels = image.channels(), samples = image.width() * channels;
    Image<Exact<T>> out(image.width(), image.height(), channels);
    std::vector<Accumulator<T>> sums(axis == Axis::x ? channels : samples);
    for (int y = 0; y < image.height(); ++y) {
        if (axis == Axis::x) {
            std::fill(sums.begin(), sums.end(), 0);
        }
        const T* row = image.row(y);
        Exact<T>* results = out.row(y);
        for (int i = 0; i < samples; ++i) {
            Accumulator<T>& sum = sums[axis == Axis::x ? i % channels : i];
            const Accumulator<T> before = sum;
            sum += row[i];
            results[i] = static_cast<Exact<T>>(kind == Scan::inclusive ? sum : before);
        }
    }
    return out;
}

template <class Sum, class T>
Image<Exact<Sum>> summed_area_table(const Image<T>& image, bool of_squares = false) {
    const int channels = image.channels(), samples = image.width() * channels;
    Image<Exact<Sum>> out(image.width() + 1, image.height() + 1, channels);
    std::vector<Accumulator<Sum>> sums(samples);
    for (int y = 0; y < image.height(); ++y) {
        const T* row = image.row(y);
        Exact<Sum>* results = out.row(y + 1) + channels;
        for (int c = 0; c < channels; ++c) {
            Accumulator<Sum> to_the_left = 0;
            for (int i = c; i < samples; i += channels) {
                const auto sample = static_cast<Accumulator<Sum>>(row[i]);
                to_the_left += of_squares ? sample * sample : sample;
                results[i] = static_cast<Exact<Sum>>(sums[i] += to_the_left);
            }
        }
    }
    return out;
}

}  // namespace bromide::reference
