// What Bromide asks of the CUDA and OpenCL drivers, on stand-ins for both.

#include <bromide/bromide.h>
#include <bromide/cuda.h>

#include "embedding/chosen_device.h"
#include "embedding/fake_cuda.h"
#include "embedding/fake_opencl.h"
#include "reference/noise.h"
#include "support/errors.h"
#include "support/images.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// The stand-ins are always there, so only a build without the backend may skip.
Device open_fake(const std::string& name) {
    try {
        return Device::open(name);
    } catch (const Error& error) {
        REQUIRE_THAT(error.what(), Catch::Matchers::EndsWith("leaves that backend out"));
        return open_or_skip(name);
    }
}

}  // namespace

TEST_CASE("a driver with no libcuda.so is found, and an index chooses its primary context") {
    FakeCuda& driver = fake_cuda();
    FakeCuda::Context callers;
    driver.context_stack = {&callers};
    for (int index : {1, 0}) {
        const Device device = open_fake("cuda:" + std::to_string(index));
        CHECK(device.name() == (index == 0 ? "A" : "B"));
        CHECK(device.info().architecture == (index == 0 ? "sm_88" : "sm_99"));
        Image<float> image(8, 8, 1, device);
        add(image, image, image);
        CHECK(driver.last_work.context == &driver.primary[index]);
        CHECK(driver.primary[index].holds == 1);
    }
    CHECK(driver.context_stack == std::vector{&callers});
}

TEST_CASE("from capability 9, kernels are launched early, and each waits before it touches memory") {
    FakeCuda& driver = fake_cuda();
    const auto occurrences = [&](const std::string& text) {
        int count = 0;
        for (std::size_t at = 0; (at = driver.last_ptx.find(text, at)) != std::string::npos; ++at) {
            ++count;
        }
        return count;
    };
    for (bool early : {false, true}) {
        const Image<uint16_t> image(8, 8, 2, open_fake(early ? "cuda:1" : "cuda:0"));
        driver.launches = driver.early_launches = 0;
        summed_area_table<uint64_t>(image);
        const int kernels = occurrences(".entry ");
        CHECK(kernels > 1);
        CHECK(driver.launches == kernels);
        CHECK(driver.early_launches == (early ? kernels : 0));
        CHECK(occurrences("\n{ griddepcontrol.wait;") == (early ? kernels : 0));
        CHECK(occurrences(early ? ".target sm_90\n" : ".target sm_70\n") == 1);
        CHECK((occurrences(".nc.") == 0) == early);
    }
}

TEST_CASE("a kernel is loaded together with the helpers that it calls, and no others") {
    scan(Image<double>(200'000, 1, 1, open_fake("cuda:0")));
    const std::string& ptx = fake_cuda().last_ptx;
    CHECK(ptx.find(".extern .func") == std::string::npos);
    CHECK(ptx.find("result) bromide_warp_look_back_f64(") != std::string::npos);
    CHECK(ptx.find("result) bromide_prefetch(") != std::string::npos);
    CHECK(ptx.find("look_back_u32") == std::string::npos);
}

TEST_CASE("an adopted stream gets all the work, shares compiled kernels, and leaves nothing") {
    FakeCuda& driver = fake_cuda();
    const Device gpu = open_fake("cuda:0");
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
    const Image<uint8_t> image(500, 500, 1, open_fake("cuda:0"));
    const int launches = driver.launches;
    driver.compile_error = 218;
    check_error(ErrorCode::device_failure, "compiling kernels: a planted fault",
                [&] { summed_area_table(image); });
    CHECK(driver.launches == launches);
    driver.compile_error = 0;
    summed_area_table(image);
    CHECK(driver.launches > launches);
}

TEST_CASE("memory is freed without the caller's stream") {
    FakeCuda& driver = fake_cuda();
    FakeCuda::Context* context = &driver.primary[0];
    const std::size_t blocks = driver.blocks.size();
    {
        const AdoptedDevice device =
            adopt_cuda_stream(open_fake("cuda:0"), reinterpret_cast<CUstream_st*>(&context));
        Image<float> image(8, 8, 1, *device);
        add(image, image, image);
        CHECK(context->busy);
        driver.last_work = {};
    }
    CHECK(driver.blocks.size() == blocks);
    CHECK_FALSE(context->busy);
    CHECK(driver.last_work.stream == nullptr);
}

TEST_CASE("a rectangle is copied even if the driver refuses its pitch") {
    FakeCuda::Context* context = &fake_cuda().primary[0];
    const Device gpu = open_fake("cuda:0");
    const AdoptedDevice adopted = adopt_cuda_stream(gpu, reinterpret_cast<CUstream_st*>(&context));
    const Box box{5, 1, 7, 3};
    for (const Device& device : {gpu, *adopted}) {
        for (const int width : {40, 512, static_cast<int>(FakeCuda::most_pitch) + 1}) {
            CAPTURE(device == gpu, width);
            const Image<uint8_t> source = reference::noise<uint8_t>(width, 4, 1, 1);
            Image<uint8_t> first(width, 4, 1, device), second(width, 4, 1, device);
            const DeviceCounters before = device.counters();
            copy(source.region(box), first.region(box));
            copy(first.region(box), second.region(box));
            CHECK(samples_of(second.region(box)) == samples_of(source.region(box)));
            CHECK(device.counters().uploads == before.uploads + 1);
        }
    }
}

TEST_CASE("OpenCL devices that are unusable or do not answer are left out, and hide no other") {
    CHECK(open_fake("opencl:0").name() == "integrated");
    check_error(ErrorCode::unavailable, "the last device is opencl:1", [] { Device::open("opencl:2"); });
}

TEST_CASE("a card is chosen before an integrated GPU") {
    CHECK(open_fake("opencl").name() == "card");
}

TEST_CASE("an OpenCL allocation waits for memory that queued work still holds") {
    const Device device = open_fake("opencl:0");
    Image<uint8_t> image(1 << 20, 300, 1, device);
    image = {};
    REQUIRE(fake_opencl().bytes_in_use >= std::size_t{300} << 20);
    image = Image<uint8_t>(1 << 20, 200, 1, device);
    CHECK(fake_opencl().bytes_in_use == device.counters().bytes_held);
}

TEST_CASE("an OpenCL op in place loses `restrict` on just the buffers that are the same") {
    const Device device = open_fake("opencl:1");
    Image<uint16_t> image(8, 8, 1, device), other(8, 8, 1, device);
    const auto promises = [](const std::string& name) {
        return fake_opencl().last_source.find("*restrict _" + name + ",") != std::string::npos;
    };
    add(other, other, image);
    CHECK((promises("first") && promises("second") && promises("output")));
    add(other, image, image);
    CHECK((promises("first") && !promises("second") && !promises("output")));
    CHECK(fake_opencl().last_source.find("*_output,") != std::string::npos);
}

TEST_CASE("an OpenCL kernel's own limit explains a failed launch, and prevents none") {
    const Device device = open_fake("opencl:0");
    const Image<float> image(500, 500, 1, device);
    fake_opencl().threads_reported = 64;
    CHECK_NOTHROW(add(image, image));

    fake_opencl().threads_launched = 64;
    check_error(ErrorCode::unavailable, "the driver allows it 64; try BROMIDE_PROFILE=compact",
                [&] { add(image, image); });
    use_profile(device, "compact");
    CHECK_NOTHROW(add(image, image));

    fake_opencl().threads_launched = 1;
    check_error(ErrorCode::device_failure, "OpenCL error -54", [&] { add(image, image); });
}
