// An example: vector_add [DEVICE] computes c = a + b, d = e + c and f = g + d there, and checks f.

#include <bromide/bromide.h>

#include <iostream>

using namespace bromide;

namespace {

constexpr int length = 1'000'000;

/// step, 2 x step, 3 x step and so on.
Image<float> multiples_of(float step, const Device& device) {
    Image<float> vector(length, 1);
    for (int i = 0; i < length; ++i) {
        vector(i) = step * static_cast<float>(i + 1);
    }
    return vector.to(device);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        const Device device = Device::open(argc > 1 ? argv[1] : "auto");
        const Image<float> a = multiples_of(1, device), b = multiples_of(2, device);
        const Image<float> e = multiples_of(3, device), g = multiples_of(4, device);

        // c and d stay on the device.
        const Image<float> c = add(a, b);
        const Image<float> d = add(e, c);
        const Image<float> f = add(g, d).to(Device());

        for (int i = 0; i < length; ++i) {
            if (f(i) != 10 * static_cast<float>(i + 1)) {
                std::cerr << "vector_add: f(" << i << ") is " << f(i) << '\n';
                return 1;
            }
        }
        const DeviceCounters counters = device.counters();
        std::cout << "f is correct on " << device.name() << "; transfers up: " << counters.uploads
                  << ", down: " << counters.downloads << '\n';
    } catch (const Error& error) {
        std::cerr << "vector_add: " << error.what() << '\n';
        return 1;
    }
    return 0;
}
