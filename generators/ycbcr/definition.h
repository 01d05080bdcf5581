#pragma once

#include <array>

#include "common/definition.h"

namespace bromide::definition {

/// A row of a colour matrix: three weights, and then an offset.
using MatrixRow = std::array<float, 4>;

/// Each chroma sample serves `across` x `down` pixels.
inline Func ycbcr_to_rgb(const Func& luma, const Func& blue, const Func& red, int across, int down,
                         const std::array<MatrixRow, 3>& matrix) {
    const Var x("x"), y("y"), c("c");
    const auto mixed = [&](const MatrixRow& row) {
        return row[0] * luma(x, y, 0) + row[1] * blue(x / across, y / down, 0) +
               row[2] * red(x / across, y / down, 0) + row[3];
    };
    Func rgb;
    rgb(x, y, c) = select(c == 0, mixed(matrix[0]), c == 1, mixed(matrix[1]), mixed(matrix[2]));
    return rgb;
}

/// One plane of YCbCr, as the mean over `across` x `down` pixels.
inline Func rgb_to_plane(const Func& rgb, int across, int down, const MatrixRow& row) {
    const Var x("x"), y("y"), c("c");
    const RDom block(0, across, 0, down);
    const auto sample = [&](int channel) { return rgb(x * across + block.x, y * down + block.y, channel); };
    Func plane;
    plane(x, y, c) =
        sum(row[0] * sample(0) + row[1] * sample(1) + row[2] * sample(2)) / (across * down) + row[3];
    return plane;
}

}  // namespace bromide::definition
