// one_look DEVICE
//
// The program whose size is limited. It gives one picture the look of another, in steps and through `grade`.

#include <bromide/bromide.h>
#include <bromide/grading.h>

#include <cstdio>

using namespace bromide;

int main(int argc, char** argv) {
    try {
        const Device device = Device::open(argc > 1 ? argv[1] : "auto");
        Image<uint8_t> photo(64, 48, 3, device), reference(40, 30, 3, device), graded(64, 48, 3, device);
        fill(photo, 10);
        fill(reference, 200);
        const Look look = fit(measure(photo, Method::histogram), measure(reference, Method::histogram));
        grade(photo, reference, graded);
        std::printf("%d %d\n", apply_look(photo, look).to(Device())(0, 0), graded.to(Device())(0, 0));
    } catch (const Error& error) {
        std::puts(error.what());
        return 1;
    }
    return 0;
}
