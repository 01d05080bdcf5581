#pragma once

#include <bromide/bromide.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

// The photo ops as plain loops over host images, to check the pipelines against.

namespace bromide::reference {

/// A column for each bin and a row for each channel. `ranges` are for floats, one for each channel.
template <class T>
Image<uint64_t> histogram(const Image<T>& image, const Image<uint8_t>* mask = nullptr, int float_bins = 0,
                          const std::vector<Range>& ranges = {}) {
    constexpr bool is_float = std::is_floating_point_v<T>;
    const int bins = is_float ? float_bins : static_cast<int>(full_scale(detail::sample_type<T>())) + 1;
    Image<uint64_t> counts(bins, image.channels());
    for (int c = 0; c < image.channels(); ++c) {
        uint64_t* row = counts.row(c);
        for (int y = 0; y < image.height(); ++y) {
            const T* samples = image.row(y) + c;
            for (int x = 0; x < image.width(); ++x) {
                const T sample = samples[x * image.channels()];
                if (mask != nullptr && (*mask)(x, y) == 0) {
                    continue;
                }
                if constexpr (!is_float) {
                    ++row[sample];
                } else if (sample >= ranges[c].min && sample <= ranges[c].max) {
                    const double span = static_cast<double>(ranges[c].max) - ranges[c].min;
                    const double position =
                        span > 0 ? (static_cast<double>(sample) - ranges[c].min) * bins / span : 0;
                    ++row[std::min(static_cast<int>(position), bins - 1)];
                }
            }
        }
    }
    return counts;
}

inline double curve_at(const TransferFunction& curve, double sample) {
    if (std::isnan(sample)) {
        return sample;
    }
    const int last = static_cast<int>(curve.values.size()) - 1;
    double value = sample <= curve.source_min ? curve.values[0] : curve.values[last];
    if (sample > curve.source_min && sample < curve.source_max) {
        const double position =
            last * (sample - curve.source_min) / (double{curve.source_max} - curve.source_min);
        const int index = std::min(static_cast<int>(position), last - 1);
        value = curve.values[index] +
                (double{curve.values[index + 1]} - curve.values[index]) * (position - index);
    }
    return curve.target_min + (double{curve.target_max} - curve.target_min) * value;
}

template <class T>
T to_sample(double value) {
    if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(value);
    } else {
        return static_cast<T>(std::clamp<double>(value + 0.5, 0, std::numeric_limits<T>::max()));
    }
}

template <class T>
Image<T> transfer(const Image<T>& image, const std::vector<TransferFunction>& curves) {
    Image<T> out = image.to(Device());
    for (int y = 0; y < image.height(); ++y) {
        for (int c = 0; c < static_cast<int>(curves.size()); ++c) {
            T* samples = out.row(y) + c;
            for (int i = 0; i < image.width() * image.channels(); i += image.channels()) {
                samples[i] = to_sample<T>(curve_at(curves[c], samples[i]));
            }
        }
    }
    return out;
}

template <class T>
Image<T> luma(const Image<T>& image) {
    Image<T> out(image.width(), image.height());
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            out(x, y) = to_sample<T>(
                (299.0 * image(x, y, 0) + 587.0 * image(x, y, 1) + 114.0 * image(x, y, 2)) / 1000);
        }
    }
    return out;
}

template <class T>
Image<uint8_t> visibility_mask(const Image<T>& image) {
    Image<uint8_t> out(image.width(), image.height());
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            out(x, y) = image(x, y, image.channels() - 1) > 0 ? 255 : 0;
        }
    }
    return out;
}

}  // namespace bromide::reference
