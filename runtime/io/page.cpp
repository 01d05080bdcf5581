#include <bromide/pages.h>

#include <algorithm>

#include "streamed_rows.h"

namespace bromide {

Page::Page(PixelBuffer pixels, Metadata given) : metadata(std::move(given)), pixels_(std::move(pixels)) {}

Page::Page(Photo photo)
    : metadata(std::move(photo.metadata)),
      warnings(std::move(photo.warnings)),
      pixels_(std::visit([](auto& image) { return PixelBuffer(std::move(image)); }, photo.pixels)) {}

int Page::width() const {
    return in_file_ ? in_file_->page().width : pixels_.width();
}

int Page::height() const {
    return in_file_ ? in_file_->page().height : pixels_.height();
}

const PixelFormat& Page::format() const {
    return in_file_ ? in_file_->page().format : pixels_.format();
}

PixelBuffer& Page::pixels() {
    if (in_file_) {
        pixels_ = in_file_->read_all();
        in_file_ = nullptr;
    }
    return pixels_;
}

TiledPicture Page::strips() {
    TiledPicture picture{width(), height(), {}, std::max(width(), 1), 1};
    if (in_file_) {
        picture.read = [rows = in_file_](const Box& box) { return rows->read(box); };
    } else {
        picture.read = [all = ConstPixelView(pixels_)](const Box& box) { return all.region(box); };
    }
    // Tiles are a power of two high, so strips of such a height do not straddle them.
    constexpr std::size_t strip_bytes = 16 << 20;
    const std::size_t row_bytes = sample_bytes(format().type) * format().channel_count() * picture.tile_width;
    while (2 * row_bytes * picture.tile_height <= strip_bytes) {
        picture.tile_height *= 2;
    }
    return picture;
}

}  // namespace bromide
