#pragma once

#include <bromide/channels.h>
#include <bromide/photo.h>

#include <string>

namespace bromide::app {

/// Unlike Image::to, these make no copy of pixels that are there already.
template <class T>
Image<T> moved_to(const Device& device, Image<T> image) {
    return image.device() == device ? std::move(image) : image.to(device);
}

inline void move_to(const Device& device, Photo& photo) {
    std::visit([&](auto& image) { image = moved_to(device, std::move(image)); }, photo.pixels);
}

/// Of an image on the host.
template <class T>
Image<T> channel_of(const Image<T>& image, int channel) {
    Image<T> alone(image.width(), image.height(), 1, Device(), uninitialized);
    const T* from = image.data() + channel;
    T* to = alone.data();
    for (std::ptrdiff_t i = 0; i < alone.row_stride() * alone.height(); ++i) {
        to[i] = from[i * image.channels()];
    }
    return alone;
}

/// The luma of an image on the host, or its grey without its alpha.
template <class T>
Image<T> grey_of(Image<T> image) {
    return image.channels() == 1   ? std::move(image)
           : image.channels() == 2 ? channel_of(image, 0)
                                   : luma(image);
}

/// "640x480"
template <class Picture>
std::string size_of(const Picture& picture) {
    return std::to_string(picture.width()) + "x" + std::to_string(picture.height());
}

}  // namespace bromide::app
