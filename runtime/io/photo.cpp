#include <bromide/photo.h>

#include "exif.h"

namespace bromide {

Orientation Metadata::orientation() const {
    return io::exif_orientation(exif);
}

int Photo::width() const {
    return std::visit([](const auto& image) { return image.width(); }, pixels);
}

int Photo::height() const {
    return std::visit([](const auto& image) { return image.height(); }, pixels);
}

int Photo::channels() const {
    return std::visit([](const auto& image) { return image.channels(); }, pixels);
}

PixelView Photo::view() {
    return std::visit([](auto& image) { return PixelView(image); }, pixels);
}

ConstPixelView Photo::view() const {
    return std::visit([](const auto& image) { return ConstPixelView(image); }, pixels);
}

}  // namespace bromide
