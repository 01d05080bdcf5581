// Bromide beside the CUDA runtime, on a real GPU.

#include <bromide/cuda.h>
#include <cuda_runtime_api.h>

#include <array>
#include <atomic>
#include <future>
#include <thread>

#include "embedding/borrowed_memory.h"
#include "embedding/chosen_device.h"
#include "reference/difference.h"
#include "reference/noise.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// It does not wait for the default stream, nor that for it.
cudaStream_t their_stream() {
    static cudaStream_t stream = nullptr;
    if (stream == nullptr) {
        open_or_skip("cuda:0");
        REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
    }
    return stream;
}

AdoptedDevice on_their_stream() {
    return adopt_cuda_stream(open_or_skip("cuda:0"), their_stream());
}

template <class T>
struct Buffer {
    std::size_t count;
    T* memory = nullptr;

    explicit Buffer(const std::vector<T>& elements) : count(elements.size()) {
        REQUIRE(cudaMalloc(reinterpret_cast<void**>(&memory), count * sizeof(T)) == cudaSuccess);
        cudaMemcpy(memory, elements.data(), count * sizeof(T), cudaMemcpyHostToDevice);
        cudaDeviceSynchronize();
    }
    ~Buffer() { cudaFree(memory); }

    View<T> view(const Device& device, const Layout& at) const {
        return cuda_view(device, memory + at.offset, at.width, at.height, 3, at.row_stride);
    }

    std::vector<T> download() const {
        std::vector<T> elements(count);
        REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
        cudaMemcpy(elements.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost);
        return elements;
    }
};

}  // namespace

TEST_CASE("ops work on a caller's memory, in any layout and on either stream") {
    const AdoptedDevice adopted = on_their_stream();
    for (const Device& device : {Device::open("cuda:0"), *adopted}) {
        check_layouts<Buffer<uint8_t>, uint8_t>(device);
        check_layouts<Buffer<uint16_t>, uint16_t>(device);
    }
}

TEST_CASE("work waits its turn on the caller's stream, and copies nothing") {
    const AdoptedDevice device = on_their_stream();
    const Buffer<float> buffer({1, 2, 3}), later({10, 20, 30});
    const View<float> view = buffer.view(*device, {1, 1, 0, 3});
    CHECK(cuda_address(view) == buffer.memory);
    add(view, view, view);

    std::atomic<bool> open{false};
    const auto wait = [](void* gate) {
        while (!*static_cast<std::atomic<bool>*>(gate)) {
            std::this_thread::yield();
        }
    };
    cudaLaunchHostFunc(their_stream(), wait, &open);
    cudaMemcpyAsync(buffer.memory, later.memory, 12, cudaMemcpyDeviceToDevice, their_stream());
    add(view, view, view);
    cudaStreamSynchronize(nullptr);
    open = true;
    CHECK(device->counters().allocations + device->counters().uploads == 0);
    CHECK(samples_of(view) == std::vector<float>{20, 40, 60});
}

TEST_CASE("a graph replays the ops that it captured, and nothing else ends the capture", "[capture]") {
    const Device gpu = open_or_skip("cuda:0");
    const bool blocking = GENERATE(false, true);
    CAPTURE(blocking);
    cudaStream_t stream = nullptr;
    REQUIRE(cudaStreamCreateWithFlags(&stream, blocking ? cudaStreamDefault : cudaStreamNonBlocking) ==
            cudaSuccess);
    const AdoptedDevice captured = adopt_cuda_stream(gpu, stream), other = on_their_stream();
    Image<uint32_t> sums = image_of<uint32_t>({1, 2, 3}, *captured),
                    ones = image_of<uint32_t>({1, 1, 1}, *captured);
    Image<uint32_t> turned(1, 3, 1, *captured), kept(1, 3, 1, *captured),
        table = summed_area_table<uint32_t>(sums);
    Image<float> on_default = image_of<float>({1, 2, 3}, gpu);
    const auto is_valid = [&] {
        cudaStreamCaptureStatus status{};
        return cudaStreamIsCapturing(stream, &status) == cudaSuccess &&
               status == cudaStreamCaptureStatusActive;
    };
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);

    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
    add(sums, ones, sums);
    transpose(sums, turned);
    copy(turned, kept);
    CHECK_NOTHROW(adopt_cuda_stream(gpu, stream));
    REQUIRE(is_valid());

    check_error(ErrorCode::unavailable, "being captured", [&] { summed_area_table(sums, table); });
    check_error(ErrorCode::unavailable, "being captured", [&] { sums.to(Device()); });
    check_error(ErrorCode::unavailable, "being captured", [&] { captured->sync(); });
    REQUIRE(is_valid());

    CHECK(samples_of(scan(image_of<double>({1, 2, 3}, *other))) == std::vector<double>{1, 3, 6});
    REQUIRE(is_valid());
    if (blocking) {
        check_error(ErrorCode::unavailable, "cudaStreamNonBlocking",
                    [&] { add(on_default, on_default, on_default); });
    } else {
        CHECK(samples_of(add(on_default, on_default)) == std::vector<float>{2, 4, 6});
    }
    REQUIRE(is_valid());

    table = {};
    on_default = {};
    for (const Device& device : {*captured, *other, gpu}) {
        device.release_cached_memory();
        REQUIRE(is_valid());
    }

    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    REQUIRE(cudaGraphInstantiateWithFlags(&replay, graph, 0) == cudaSuccess);
    CHECK(samples_of(sums) == std::vector<uint32_t>{1, 2, 3});
    for (int round = 0; round < 10; ++round) {
        REQUIRE(cudaGraphLaunch(replay, stream) == cudaSuccess);
    }
    CHECK(samples_of(kept) == std::vector<uint32_t>{11, 12, 13});
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
}

TEST_CASE("the driver frees memory only after the work that is queued on it", "[capture]") {
    const AdoptedDevice device = on_their_stream();
    device->set_cache_limit(0);
    const Image<float> neighbour(4, 1, 1, *device);
    Image<float> image(GENERATE(4, 1 << 22), 1, 1, *device);
    add(image, image, image);

    std::atomic<bool> reached{false};
    const auto pause = [](void* flag) {
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        *static_cast<std::atomic<bool>*>(flag) = true;
    };
    cudaLaunchHostFunc(their_stream(), pause, &reached);
    add(image, image, image);
    image = {};
    CHECK(reached);
    CHECK(cudaStreamQuery(their_stream()) == cudaSuccess);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

TEST_CASE("the runtime can read an Image") {
    const Image<float> image = image_of<float>({1, 2, 3}, open_or_skip("cuda:0"));
    float last = 0;
    CHECK(cudaMemcpy(&last, cuda_address(image.region({2, 0, 1, 1})), 4, cudaMemcpyDeviceToHost) ==
          cudaSuccess);
    CHECK(last == 3);
}

TEST_CASE("host memory is refused, and the context lives on") {
    const Device device = open_or_skip("cuda:0");
    std::vector<float> on_host(4);
    check_error(ErrorCode::invalid_argument, "not memory that cuda:0 can address",
                [&] { cuda_view(device, on_host.data(), 4, 1, 1, 4); });
    check_error(ErrorCode::invalid_argument, "cudaStreamPerThread",
                [&] { adopt_cuda_stream(device, cudaStreamPerThread); });
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

TEST_CASE("scans and tables whose blocks wait for each other run on several streams at once") {
    const Device gpu = open_or_skip("cuda:0");
    constexpr int stream_count = 6, rounds = 10;
    const auto line = reference::noise<uint32_t>(5'000'011, 1, 1, 1);
    const auto photo = reference::noise<uint32_t>(2100, 2300, 1, 2);
    const auto all_sums = [&](const Image<uint32_t>& own_line, const Image<uint32_t>& own_photo) {
        return std::array{scan(own_line), scan(own_photo, Axis::y), summed_area_table<uint32_t>(own_photo)};
    };
    const auto expected = all_sums(line, photo);

    std::vector<std::future<double>> errors;
    for (int i = 0; i < stream_count; ++i) {
        errors.push_back(std::async(std::launch::async, [&] {
            cudaStream_t stream = nullptr;
            cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
            double error = stream != nullptr ? 0 : 1;
            {
                const AdoptedDevice device = adopt_cuda_stream(gpu, stream);
                const Image<uint32_t> own_line = line.to(*device), own_photo = photo.to(*device);
                std::vector<std::array<Image<uint32_t>, 3>> queued;
                for (int round = 0; round < rounds; ++round) {
                    queued.push_back(all_sums(own_line, own_photo));
                }
                for (const auto& sums : queued) {
                    for (std::size_t op = 0; op < sums.size(); ++op) {
                        error += reference::largest_difference(sums[op].to(Device()), expected[op]);
                    }
                }
            }
            cudaStreamDestroy(stream);
            return error;
        }));
    }
    for (std::future<double>& error : errors) {
        CHECK(error.get() == 0);
    }
}
