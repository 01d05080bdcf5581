// The stand-in for CUDA's driver lies beside this program, as nvcuda.dll.

#include <bromide/bromide.h>

#include "embedding/fake_cuda.h"
#include "support/catch.h"
#include "support/images.h"

using namespace bromide;
using namespace bromide::test;

TEST_CASE("nvcuda.dll gets the copies, the kernel's text and the launch") {
    const std::vector<float> samples{1, 2, 3};
    const Image<float> image = image_of(samples, Device::open("cuda"));
    CHECK(samples_of(image) == samples);
    add(image, image);
    CHECK(fake_cuda().launches == 1);
    CHECK_THAT(fake_cuda().last_ptx, Catch::Contains(".entry"));
}
