#pragma once

#include <bromide/photo.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "exif.h"
#include "parallel.h"
#include "xmp.h"

namespace bromide::io {

inline bool swaps_axes(Orientation orientation) {
    return orientation >= Orientation::transpose;
}

/// A count of channels that is `Fixed` moves a pixel in line and not by a call, in half the time.
template <int Fixed, class T>
void gather_pixels(const T* from, std::ptrdiff_t step, int pixels, int any_channels, T* to) {
    const int channels = Fixed > 0 ? Fixed : any_channels;
    for (int x = 0; x < pixels; ++x) {
        std::memcpy(to + x * channels, from + x * step, channels * sizeof(T));
    }
}

/// An upright copy of host pixels.
template <class T>
Image<T> turned_upright(View<const T> stored, Orientation orientation, int threads) {
    using O = Orientation;
    const bool from_right = orientation == O::mirror_left_right || orientation == O::rotate_180 ||
                            orientation == O::transverse || orientation == O::rotate_anticlockwise;
    const bool from_bottom = orientation == O::mirror_top_bottom || orientation == O::rotate_180 ||
                             orientation == O::transverse || orientation == O::rotate_clockwise;
    const int channels = stored.channels();
    int width = stored.width();
    int height = stored.height();
    const T* top_left = &stored(from_right ? width - 1 : 0, from_bottom ? height - 1 : 0);
    std::ptrdiff_t x_step = from_right ? -channels : channels;
    std::ptrdiff_t y_step = from_bottom ? -stored.row_stride() : stored.row_stride();
    if (swaps_axes(orientation)) {
        std::swap(width, height);
        std::swap(x_step, y_step);
    }

    const auto gather = channels == 3   ? gather_pixels<3, T>
                        : channels == 1 ? gather_pixels<1, T>
                                        : gather_pixels<0, T>;

    // Square tiles keep the columns being read in the cache.
    constexpr int tile = 64;
    Image<T> upright(width, height, channels, Device(), uninitialized);
    parallel_for((height - 1) / tile + 1, threads, [&](int tile_row) {
        const int top = tile_row * tile;
        for (int left = 0; left < width; left += tile) {
            for (int y = top; y < std::min(top + tile, height); ++y) {
                gather(top_left + y * y_step + left * x_step, x_step, std::min(tile, width - left), channels,
                       &upright(left, y));
            }
        }
    });
    return upright;
}

/// Makes the metadata describe pixels that have been turned upright.
inline void mark_upright(Metadata& metadata) {
    if (swaps_axes(metadata.orientation())) {
        swap_exif_axes(metadata.exif);
        std::swap(metadata.subsampling.x, metadata.subsampling.y);
        if (metadata.density) {
            std::swap(metadata.density->x, metadata.density->y);
        }
    }
    reset_exif_orientation(metadata.exif);
    remove_xmp_geometry(metadata.xmp);
}

}  // namespace bromide::io
