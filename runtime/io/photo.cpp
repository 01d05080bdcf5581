#include <bromide/photo.h>

#include "exif.h"
#include "orientation.h"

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

void make_upright(Photo& photo, int threads) {
    const Orientation orientation = photo.metadata.orientation();
    if (orientation != Orientation::upright) {
        std::visit(
            [&](auto& image) {
                image = io::turned_upright(std::as_const(image).view(), orientation, threads);
            },
            photo.pixels);
        io::mark_upright(photo.metadata);
    }
}

}  // namespace bromide
