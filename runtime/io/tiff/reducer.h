#pragma once

#include <bromide/pixels.h>

#include <optional>
#include <vector>

namespace bromide::io::tiff {

/// Makes an overview from a picture's rows as they pass. Each sample is the mean of those that it covers,
/// without nodata and NaN, and weighed by straight alpha. Half floats are not taken.
class Reducer {
public:
    /// The overview is no larger than the picture.
    Reducer(int from_width, int from_height, int width, int height, const PixelFormat& format,
            std::optional<double> nodata);

    /// Takes the next interleaved host rows, and gives the overview's rows that they complete, if any.
    PixelBuffer add(ConstPixelView rows);

private:
    template <class T>
    void add(ConstPixelView rows, PixelView out);

    /// The overview's row that a row of the picture falls in.
    int row_of(int y) const { return static_cast<int>(int64_t{y} * height_ / from_height_); }

    int from_height_;
    int width_;
    int height_;
    std::optional<double> nodata_;
    int rows_seen_ = 0;

    /// For each sample of a row of the picture, over the rows that the overview's current row has had.
    std::vector<double> sums_;
    std::vector<double> weights_;
};

}  // namespace bromide::io::tiff
