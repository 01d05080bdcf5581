#include <bromide/bromide.h>
#include <bromide/cuda.h>

#include "embedding/chosen_device.h"
#include "embedding/fake_cuda.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

TEST_CASE("a driver with no libcuda.so is found, and an index chooses its primary context") {
    FakeCuda& driver = fake_cuda();
    FakeCuda::Context callers;
    driver.context_stack = {&callers};
    for (int index : {1, 0}) {
        const Device device = open_or_skip("cuda:" + std::to_string(index));
        CHECK(device.name() == (index == 0 ? "A" : "B"));
        CHECK(device.info().architecture == "sm_88");
        Image<float> image(8, 8, 1, device);
        add(image, image, image);
        CHECK(driver.last_work.context == &driver.primary[index]);
        CHECK(driver.primary[index].holds == 1);
    }
    CHECK(driver.context_stack == std::vector{&callers});
}

TEST_CASE("an adopted stream gets all the work, shares compiled kernels, and leaves nothing") {
    FakeCuda& driver = fake_cuda();
    const Device gpu = open_or_skip("cuda:0");
    add(Image<float>(8, 8, 1, gpu), Image<float>(8, 8, 1, gpu));
    const auto blocks = driver.blocks;
    const int modules = driver.modules;

    FakeCuda::Context* context = &driver.primary[0];
    auto* stream = reinterpret_cast<CUstream_st*>(&context);
    const auto goes_to_stream = [&](const auto& work) {
        driver.last_work = {};
        work();
        return driver.last_work.stream == stream;
    };
    {
        const AdoptedDevice device = adopt_cuda_stream(gpu, stream);
        Image<float> image, other(8, 8, 1, *device);
        CHECK(goes_to_stream([&] { image = Image<float>(8, 8, 1, *device); }));
        CHECK(goes_to_stream([&] { add(image, image, image); }));
        CHECK(goes_to_stream([&] { copy(image, other); }));
        CHECK(goes_to_stream([&] { copy(image.region({0, 0, 2, 2}), other.region({1, 1, 2, 2})); }));
        CHECK(goes_to_stream([&] { device->sync(); }));

        float* inside = cuda_address(image) + 3;
        CHECK(cuda_address(cuda_view(gpu, inside, 5, 8, 1, 8)) == inside);
        check_error(ErrorCode::invalid_argument, "can address", [&] { cuda_view(gpu, inside, 8, 8, 1, 8); });
    }
    CHECK(driver.blocks == blocks);
    CHECK(driver.modules == modules);
    check_error(ErrorCode::device_mismatch, "primary context of cuda:1",
                [&] { adopt_cuda_stream(Device::open("cuda:1"), stream); });
}

TEST_CASE("after a failed compilation nothing is launched, and the next call tries again") {
    FakeCuda& driver = fake_cuda();
    const Image<uint8_t> image(500, 500, 1, open_or_skip("cuda:0"));
    const int launches = driver.launches;
    driver.compile_error = 218;
    check_error(ErrorCode::device_failure, "compiling kernels: a planted fault",
                [&] { summed_area_table(image); });
    CHECK(driver.launches == launches);
    driver.compile_error = 0;
    summed_area_table(image);
    CHECK(driver.launches > launches);
}
