#include "orientation.h"

#include <bromide/pages.h>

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

/// With a size that is `Fixed`, the compiler moves a pixel without a call, in half the time.
template <int Fixed>
void gather_pixels(const uint8_t* from, std::ptrdiff_t step, int pixels, std::ptrdiff_t any_size,
                   uint8_t* to) {
    const std::ptrdiff_t size = Fixed > 0 ? Fixed : any_size;
    for (int x = 0; x < pixels; ++x) {
        std::memcpy(to + x * size, from + x * step, size);
    }
}

/// Both are interleaved, and `seen` has been turned by its strides.
void copy_turned(ConstPixelView seen, PixelView upright, int threads) {
    const int width = seen.width();
    const int height = seen.height();
    const std::ptrdiff_t size = upright.strides().pixel;
    const auto* top_left = static_cast<const uint8_t*>(seen.address(0, 0));
    const Strides steps = seen.strides();
    const auto gather = size == 1   ? gather_pixels<1>
                        : size == 2 ? gather_pixels<2>
                        : size == 3 ? gather_pixels<3>
                        : size == 6 ? gather_pixels<6>
                                    : gather_pixels<0>;

    // Square tiles keep the columns being read in the cache.
    constexpr int tile = 64;
    auto* const first = static_cast<uint8_t*>(upright.address(0, 0));
    parallel_for((height - 1) / tile + 1, threads, [&](int tile_row) {
        const int top = tile_row * tile;
        for (int left = 0; left < width; left += tile) {
            for (int y = top; y < std::min(top + tile, height); ++y) {
                gather(top_left + y * steps.row + left * steps.pixel, steps.pixel,
                       std::min(tile, width - left), size, first + y * upright.strides().row + left * size);
            }
        }
    });
}

template <class T>
Image<T> turned_upright(const Image<T>& stored, Orientation orientation, int threads) {
    const ConstPixelView seen = seen_upright(stored, orientation);
    Image<T> upright(seen.width(), seen.height(), stored.channels(), Device(), uninitialized);
    copy_turned(seen, upright, threads);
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

void make_upright(Page& page, int threads) {
    const Orientation orientation = page.metadata.orientation();
    if (orientation != Orientation::upright) {
        const ConstPixelView seen = io::seen_upright(page.pixels(), orientation);
        PixelBuffer upright(seen.width(), seen.height(), seen.format());
        io::copy_turned(seen, upright, threads);
        page.pixels() = std::move(upright);
        io::mark_upright(page.metadata);
    }
}

}  // namespace bromide
