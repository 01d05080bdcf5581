// Bromide beside a stream that is being captured into a CUDA graph, on the stand-in for the driver.
// cuda_test.cu has the same for a real GPU.

#include <bromide/bromide.h>
#include <bromide/cuda.h>

#include "embedding/chosen_device.h"
#include "embedding/fake_cuda.h"
#include "support/errors.h"
#include "support/images.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// Checks as it ends that the capture is still valid, and that the thread's mode is as it was.
struct Capturing {
    FakeCuda& driver = fake_cuda();
    FakeCuda::Context *first = &driver.primary[0], *second = first;
    const Device gpu = open_or_skip("cuda:0");
    const AdoptedDevice captured = adopt_cuda_stream(gpu, reinterpret_cast<CUstream_st*>(&first));
    const AdoptedDevice other = adopt_cuda_stream(gpu, reinterpret_cast<CUstream_st*>(&second));

    void begin(bool blocking) { driver.capture = {&first, blocking}; }

    Capturing() = default;
    Capturing(const Capturing&) = delete;
    Capturing& operator=(const Capturing&) = delete;
    ~Capturing() {
        CHECK_FALSE(std::exchange(driver.capture, {}).is_broken);
        CHECK(driver.capture_mode == 0);
    }
};

}  // namespace

TEST_CASE_METHOD(Capturing, "an op that needs no memory of its own is captured, at its first call too") {
    Image<double> image(8, 8, 1, *captured), out(8, 8, 1, *captured);
    begin(GENERATE(false, true));
    add(image, image, out);
    copy(out, image);
    CHECK(driver.capture.nodes == 2);
    CHECK_NOTHROW(adopt_cuda_stream(gpu, reinterpret_cast<CUstream_st*>(&first)));
}

TEST_CASE_METHOD(Capturing, "what a graph could not replay is refused, and adds nothing to it") {
    Image<uint8_t> image(500, 500, 1, *captured);
    Image<uint32_t> table = summed_area_table<uint32_t>(image);
    begin(GENERATE(false, true));
    const auto check_refused = [](const auto& action) {
        check_error(ErrorCode::unavailable, "being captured into a graph", action);
    };
    // Its scratch memory is in the cache by now.
    check_refused([&] { summed_area_table(image, table); });
    check_refused([&] { add(image, image); });
    check_refused([&] { transfer(image, TransferFunction(), image); });
    check_refused([&] { image.to(Device()); });
    check_refused([&] { copy(Image<uint8_t>(500, 500), image); });
    check_refused([&] { captured->sync(); });
    CHECK(driver.capture.nodes == 0);

    captured->set_cache_limit(0);
    table = {};
    image = {};
    CHECK(captured->counters().bytes_held == 0);
}

TEST_CASE_METHOD(Capturing, "other streams allocate, copy, wait and free during a capture") {
    const bool blocking = GENERATE(false, true);
    begin(blocking);
    for (const Device& device : {*other, blocking ? *other : gpu}) {
        const std::size_t before = device.counters().bytes_held;
        summed_area_table(image_of<float>({1, 2, 3}, device)).to(Device());
        device.sync();
        CHECK(device.counters().bytes_held >= std::max<std::size_t>(before, 1));
        device.release_cached_memory();
        CHECK(device.counters().bytes_held == 0);
    }
}

TEST_CASE_METHOD(Capturing, "the default stream is refused while a blocking stream is captured") {
    Image<float> image(8, 8, 1, gpu), out(8, 8, 1, gpu);
    begin(true);
    const auto check_refused = [](const auto& action) {
        check_error(ErrorCode::unavailable, "cudaStreamNonBlocking", action);
    };
    check_refused([&] { add(image, image, out); });
    check_refused([&] { copy(image, out); });
    check_refused([&] { image.to(Device()); });
    check_refused([&] { const Image<float> zeros(8, 8, 1, gpu); });
    check_refused([&] { gpu.sync(); });
    image = {};
    gpu.release_cached_memory();
}
