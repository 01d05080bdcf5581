#pragma once

#include <bromide/image.h>

#include <cstdint>
#include <type_traits>

namespace bromide::reference {

/// SplitMix64: repeatable on every platform, and quick enough for 100 megapixels.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) {}

    uint64_t next() {
        uint64_t z = state_ += 0x9e3779b97f4a7c15U;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
        z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
        return z ^ (z >> 31);
    }

    int between(int least, int most) { return least + static_cast<int>(next() % (most - least + 1)); }

    /// Any value of an integer type, or a float in [0, 1).
    template <class T>
    T sample() {
        if constexpr (std::is_floating_point_v<T>) {
            return static_cast<T>(next() >> 40) / (1 << 24);
        } else {
            return static_cast<T>(next());
        }
    }

private:
    uint64_t state_;
};

template <class T>
Image<T> noise(int width, int height, int channels, uint64_t seed) {
    Image<T> image(width, height, channels, Device(), uninitialized);
    Random random(seed);
    T* samples = image.data();
    for (std::size_t i = 0; i < static_cast<std::size_t>(width) * height * channels; ++i) {
        samples[i] = random.sample<T>();
    }
    return image;
}

}  // namespace bromide::reference
