#pragma once

#include <bromide/bromide.h>

#include <vector>

namespace bromide::test {

template <class T>
Image<T> image_of(const std::vector<T>& samples, const Device& device = Device(), int height = 1,
                  int channels = 1) {
    const int width = static_cast<int>(samples.size()) / height / channels;
    return {View<const T>(samples.data(), width, height, channels), device};
}

/// Row by row, from any device.
template <class Pixels, class T = ElementOf<Pixels>>
std::vector<T> samples_of(const Pixels& pixels) {
    std::vector<T> samples(static_cast<std::size_t>(pixels.width()) * pixels.height() * pixels.channels());
    copy(pixels, View<T>(samples.data(), pixels.width(), pixels.height(), pixels.channels()));
    return samples;
}

}  // namespace bromide::test
