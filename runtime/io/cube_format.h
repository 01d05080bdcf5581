#pragma once

// What reading and writing a .cube file share.

namespace bromide::io {

inline constexpr int most_curve_size = 65536;

constexpr const char* size_keyword(bool one_dimensional) {
    return one_dimensional ? "LUT_1D_SIZE" : "LUT_3D_SIZE";
}

}  // namespace bromide::io
