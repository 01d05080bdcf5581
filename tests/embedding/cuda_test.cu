// Bromide beside the CUDA runtime, on a real GPU.

#include <bromide/cuda.h>
#include <cuda_runtime_api.h>

#include <atomic>
#include <thread>

#include "embedding/borrowed_memory.h"
#include "embedding/chosen_device.h"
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
