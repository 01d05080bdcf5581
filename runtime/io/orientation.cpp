#include "orientation.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "exif.h"
#include "parallel.h"
#include "xmp.h"

namespace bromide {
namespace io {
namespace {

bool swaps_axes(Orientation orientation) {
    return orientation >= Orientation::transpose;
}

/// With a count of channels that is `Fixed`, the compiler moves a pixel without a call, in half the time.
template <int Fixed, class T>
void gather_pixels(const T* from, std::ptrdiff_t step, int pixels, int any_channels, T* to) {
    const int channels = Fixed > 0 ? Fixed : any_channels;
    for (int x = 0; x < pixels; ++x) {
        std::memcpy(to + x * channels, from + x * step, channels * sizeof(T));
    }
}

template <class T>
Image<T> turned_upright(const Image<T>& stored, Orientation orientation, int threads) {
    const ConstPixelView seen = seen_upright(stored, orientation);
    const int width = seen.width();
    const int height = seen.height();
    const int channels = stored.channels();
    const auto* top_left = static_cast<const T*>(seen.address(0, 0));
    const std::ptrdiff_t x_step = seen.strides().pixel / std::ptrdiff_t{sizeof(T)};
    const std::ptrdiff_t y_step = seen.strides().row / std::ptrdiff_t{sizeof(T)};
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

}  // namespace

ConstPixelView seen_upright(ConstPixelView stored, Orientation orientation) {
    using O = Orientation;
    const bool from_right = orientation == O::mirror_left_right || orientation == O::rotate_180 ||
                            orientation == O::transverse || orientation == O::rotate_anticlockwise;
    const bool from_bottom = orientation == O::mirror_top_bottom || orientation == O::rotate_180 ||
                             orientation == O::transverse || orientation == O::rotate_clockwise;
    int width = stored.width();
    int height = stored.height();
    const void* top_left = stored.address(from_right ? width - 1 : 0, from_bottom ? height - 1 : 0);
    Strides strides = stored.strides();
    strides.pixel *= from_right ? -1 : 1;
    strides.row *= from_bottom ? -1 : 1;
    if (swaps_axes(orientation)) {
        std::swap(width, height);
        std::swap(strides.pixel, strides.row);
    }
    return {top_left, width, height, stored.format(), strides};
}

void mark_upright(Metadata& metadata) {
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

}  // namespace io

ConstPixelView reoriented(ConstPixelView pixels, Orientation from, Orientation to) {
    if (from == to || pixels.empty()) {
        return pixels;
    }
    // The two quarter turns undo each other, and every other orientation undoes itself.
    using O = Orientation;
    const O undo = to == O::rotate_clockwise       ? O::rotate_anticlockwise
                   : to == O::rotate_anticlockwise ? O::rotate_clockwise
                                                   : to;
    return io::seen_upright(io::seen_upright(pixels, from), undo);
}

void make_upright(Photo& photo, int threads) {
    const Orientation orientation = photo.metadata.orientation();
    if (orientation != Orientation::upright) {
        std::visit([&](auto& image) { image = io::turned_upright(image, orientation, threads); },
                   photo.pixels);
        io::mark_upright(photo.metadata);
    }
}

}  // namespace bromide
