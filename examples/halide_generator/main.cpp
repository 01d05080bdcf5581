// Runs the generated pipeline, and checks it against a plain loop.

#include <HalideBuffer.h>

#include <cmath>
#include <iostream>
#include <random>
#include <vector>

extern "C" int bright_share(halide_buffer_t* photo, halide_buffer_t* share);

int main() {
    constexpr int width = 333, height = 211;
    Halide::Runtime::Buffer<uint8_t> photo(width, height);
    Halide::Runtime::Buffer<float> share(width + 1, height + 1);
    photo.fill([random = std::minstd_rand()](int, int) mutable { return random() >> 8; });
    photo.set_host_dirty();
    if (bright_share(photo, share) != 0 || share.copy_to_host() != 0) {
        return 1;
    }

    std::vector<int> in_column(width);
    for (int y = 1; y <= height; ++y) {
        int count = 0;
        for (int x = 1; x <= width; ++x) {
            count += in_column[x - 1] += photo(x - 1, y - 1) >= 128 ? 1 : 0;
            if (!(std::fabs(share(x, y) - static_cast<double>(count) / (x * y)) < 1e-6)) {
                std::cerr << "wrong at (" << x << ", " << y << ")\n";
                return 1;
            }
        }
    }
    std::cout << "correct; the bright share is " << share(width, height) << '\n';
    return 0;
}
