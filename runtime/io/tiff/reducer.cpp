#include "tiff/reducer.h"

#include <algorithm>
#include <cmath>

namespace bromide::io::tiff {

Reducer::Reducer(int from_width, int from_height, int width, int height, const PixelFormat& format,
                 std::optional<double> nodata)
    : from_height_(from_height),
      width_(width),
      height_(height),
      nodata_(nodata),
      sums_(static_cast<std::size_t>(from_width) * format.channel_count()),
      weights_(sums_.size()) {}

template <class T>
void Reducer::add(ConstPixelView rows, PixelView out) {
    const int channels = rows.format().channel_count();
    const double nodata = nodata_.value_or(NAN),
                 blank = std::is_integral_v<T> && std::isnan(nodata) ? 0 : nodata;
    for (int y = 0, out_y = 0; y < rows.height(); ++y) {
        const auto* from = static_cast<const T*>(rows.address(0, y));
        const auto gather = [&](std::size_t i, double weight) {
            const bool counts = from[i] != nodata && !std::isnan(from[i]);
            sums_[i] += counts ? weight * from[i] : 0;
            weights_[i] += counts ? weight : 0;
        };
        if (rows.format().alpha == AlphaKind::straight) {
            for (std::size_t alpha = channels - 1; alpha < sums_.size(); alpha += channels) {
                for (std::size_t i = alpha + 1 - channels; i < alpha; ++i) {
                    gather(i, from[alpha]);
                }
                sums_[alpha] += from[alpha];
                weights_[alpha] += 1;
            }
        } else {
            for (std::size_t i = 0; i < sums_.size(); ++i) {
                gather(i, 1);
            }
        }
        ++rows_seen_;
        if (row_of(rows_seen_) == row_of(rows_seen_ - 1)) {
            continue;
        }
        auto* to = static_cast<T*>(out.address(0, out_y++));
        for (int64_t x = 0, left = 0, right = 0; x < width_; ++x, left = right) {
            right = ((x + 1) * rows.width() + width_ - 1) / width_;
            for (int c = 0; c < channels; ++c) {
                double sum = 0, weight = 0;
                for (int64_t i = left * channels + c; i < right * channels; i += channels) {
                    sum += sums_[i];
                    weight += weights_[i];
                }
                const double mean = weight > 0 ? sum / weight : blank;
                *to++ = static_cast<T>(std::is_integral_v<T> ? mean + std::copysign(0.5, mean) : mean);
            }
        }
        std::fill(sums_.begin(), sums_.end(), 0);
        std::fill(weights_.begin(), weights_.end(), 0);
    }
}

PixelBuffer Reducer::add(ConstPixelView rows) {
    PixelBuffer out(width_, row_of(rows_seen_ + rows.height()) - row_of(rows_seen_), rows.format());
    switch (rows.format().type) {
        case SampleType::uint8:
            add<uint8_t>(rows, out);
            break;
        case SampleType::uint16:
            add<uint16_t>(rows, out);
            break;
        case SampleType::int16:
            add<int16_t>(rows, out);
            break;
        default:
            add<float>(rows, out);
    }
    return out;
}

}  // namespace bromide::io::tiff
