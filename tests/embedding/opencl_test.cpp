#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <bromide/opencl.h>

#include <thread>

#include "embedding/borrowed_memory.h"
#include "embedding/chosen_device.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// A program's own OpenCL: one context for all the devices of the first platform, and a queue on the last.
struct Theirs {
    std::vector<cl_device_id> devices;
    cl_context context;
    cl_command_queue queue;

    Theirs() : devices(16) {
        open_or_skip("opencl");
        cl_platform_id platform = nullptr;
        cl_uint count = 0;
        clGetPlatformIDs(1, &platform, nullptr);
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 16, devices.data(), &count);
        devices.resize(count);
        context = clCreateContext(nullptr, count, devices.data(), nullptr, nullptr, nullptr);
        queue = clCreateCommandQueue(context, devices.back(), 0, nullptr);
    }
};

const Theirs& theirs() {
    static const Theirs made;
    return made;
}

template <class T>
struct Buffer {
    std::size_t count;
    cl_mem memory;

    explicit Buffer(std::vector<T> elements)
        : count(elements.size()),
          memory(clCreateBuffer(theirs().context, CL_MEM_COPY_HOST_PTR, count * sizeof(T), elements.data(),
                                nullptr)) {}
    ~Buffer() { clReleaseMemObject(memory); }

    View<T> view(const Device& device, const Layout& at) const {
        return opencl_view<T>(device, {memory, at.offset * sizeof(T)}, at.width, at.height, 3, at.row_stride);
    }

    std::vector<T> download() const {
        std::vector<T> elements(count);
        clEnqueueReadBuffer(theirs().queue, memory, CL_TRUE, 0, count * sizeof(T), elements.data(), 0,
                            nullptr, nullptr);
        return elements;
    }
};

cl_uint references_to(cl_command_queue queue) {
    cl_uint count = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, nullptr);
    return count;
}

}  // namespace

TEST_CASE("ops work on a caller's buffers, in any layout") {
    const AdoptedDevice device = adopt_opencl_queue(theirs().queue);
    CHECK(device->info().index == static_cast<int>(theirs().devices.size()) - 1);
    check_layouts<Buffer<uint8_t>, uint8_t>(*device);
    check_layouts<Buffer<uint16_t>, uint16_t>(*device);
}

TEST_CASE("one buffer may hold views of two strides, and a read-only one only const views") {
    const AdoptedDevice device = adopt_opencl_queue(theirs().queue);
    const Buffer<float> buffer({1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0, 0});
    copy(buffer.view(*device, {1, 2, 0, 3}), buffer.view(*device, {1, 2, 6, 4}));
    CHECK(buffer.download() == std::vector<float>{1, 2, 3, 4, 5, 6, 1, 2, 3, 0, 4, 5, 6});

    cl_mem read_only = clCreateBuffer(theirs().context, CL_MEM_READ_ONLY, 64, nullptr, nullptr);
    CHECK(opencl_view<const float>(*device, {read_only}, 4, 1, 1, 4).width() == 4);
    check_error(ErrorCode::invalid_argument, "READ_ONLY",
                [&] { opencl_view<float>(*device, {read_only}, 4, 1, 1, 4); });
    clReleaseMemObject(read_only);
}

TEST_CASE("two views of one buffer are copied wherever their rows start") {
    const AdoptedDevice device = adopt_opencl_queue(theirs().queue);
    for (const auto& [from, to] : {std::pair(5, 18), std::pair(18, 5), std::pair(3, 6), std::pair(6, 3)}) {
        CAPTURE(from, to);
        constexpr int stride = 6;
        std::vector<float> expected = samples_of(reference::noise<float>(27, 1, 1, 1));
        const Buffer<float> buffer(expected);
        copy(buffer.view(*device, {1, 2, from, stride}), buffer.view(*device, {1, 2, to, stride}));
        copy(View<float>(&expected[from], 1, 2, 3, stride), View<float>(&expected[to], 1, 2, 3, stride));
        CHECK(buffer.download() == expected);
    }
}

TEST_CASE("work waits its turn in the caller's queue, and copies nothing") {
    const AdoptedDevice device = adopt_opencl_queue(theirs().queue);
    const Buffer<float> buffer({1, 2, 3});
    const View<float> view = buffer.view(*device, {1, 1, 0, 3});
    add(view, view, view);

    cl_event gate = clCreateUserEvent(theirs().context, nullptr);
    const float later[] = {10, 20, 30};
    clEnqueueWriteBuffer(theirs().queue, buffer.memory, CL_FALSE, 0, sizeof later, later, 1, &gate, nullptr);
    add(view, view, view);
    clSetUserEventStatus(gate, CL_COMPLETE);
    CHECK(buffer.download() == std::vector<float>{20, 40, 60});
    CHECK(device->counters().allocations + device->counters().uploads == 0);
    clReleaseEvent(gate);

    const Image<float> sum = add(view, view);
    const OpenclPlace place = opencl_place(sum);
    clEnqueueCopyBuffer(theirs().queue, place.buffer, buffer.memory, place.offset_bytes, 0, 12, 0, nullptr,
                        nullptr);
    CHECK(buffer.download() == std::vector<float>{40, 80, 120});
}

TEST_CASE("an op in place gets kernels that make no promise about aliases, and other calls keep theirs") {
    const AdoptedDevice device = adopt_opencl_queue(theirs().queue);
    Image<float> first = image_of<float>({1, 2}, *device), second = add(first, first);
    CHECK(device->counters().compilations == 1);
    for (int round = 0; round < 2; ++round) {
        add(first, second, first);
        CHECK(device->counters().compilations == 2);
    }
    CHECK(samples_of(first) == std::vector<float>{5, 10});
}

TEST_CASE("a queue is held until its Device and the last Image have gone") {
    cl_command_queue queue = clCreateCommandQueue(theirs().context, theirs().devices[0], 0, nullptr);
    AdoptedDevice device = adopt_opencl_queue(queue);
    Image<float> image(4, 4, 1, *device, uninitialized);
    device.reset();
    CHECK(references_to(queue) >= 2);
    copy(Image<float>(4, 4), image);
    CHECK(samples_of(image) == std::vector<float>(16, 0));
    image = {};
    // A driver drops its own references a moment after the work ends.
    for (int wait = 0; wait < 1000 && references_to(queue) > 1; ++wait) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    CHECK(references_to(queue) == 1);
    clReleaseCommandQueue(queue);
}

TEST_CASE("what cannot be adopted is refused") {
    const AdoptedDevice device = adopt_opencl_queue(theirs().queue);
    const Device own = Device::open(device->info().id());
    const Buffer<float> buffer({1, 2, 3, 4});
    check_error(ErrorCode::invalid_argument, "12 bytes from offset 8 do not fit a buffer of 16", [&] {
        buffer.view(*device, {1, 1, 2, 3});
    });
    check_error(ErrorCode::invalid_argument, "alignment", [&] {
        opencl_view<float>(*device, {buffer.memory, 2}, 1, 1, 1, 1);
    });
    check_error(ErrorCode::device_mismatch, "another context", [&] { buffer.view(own, {1, 1, 0, 3}); });
    check_error(ErrorCode::device_mismatch, "not host", [&] { buffer.view(Device(), {1, 1, 0, 3}); });
    check_error(ErrorCode::device_mismatch, "another queue of", [&] {
        add(buffer.view(*device, {1, 1, 0, 3}), Image<float>(1, 1, 3, own));
    });
    check_error(ErrorCode::invalid_argument, "adopt_opencl_queue", [] { adopt_opencl_queue(nullptr); });

    if (cl_command_queue loose = clCreateCommandQueue(theirs().context, theirs().devices.back(),
                                                      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr)) {
        check_error(ErrorCode::invalid_argument, "in-order", [&] { adopt_opencl_queue(loose); });
        clReleaseCommandQueue(loose);
    }
}

TEST_CASE("indices run through the devices of all platforms", "[.platforms]") {
    open_or_skip("opencl");
    std::vector<cl_platform_id> platforms(16);
    cl_uint platform_count = 0;
    clGetPlatformIDs(16, platforms.data(), &platform_count);
    if (platform_count < 2) {
        return skip("there is only one OpenCL platform");
    }
    platforms.resize(platform_count);
    int index = 0;
    for (cl_platform_id platform : platforms) {
        cl_device_id devices[16];
        cl_uint count = 0;
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 16, devices, &count);
        for (cl_uint i = 0; i < count; ++i) {
            const Image<float> image(1, 1, 1, Device::open("opencl:" + std::to_string(index++)));
            cl_context context = nullptr;
            cl_device_id used = nullptr;
            clGetMemObjectInfo(opencl_place(image).buffer, CL_MEM_CONTEXT, sizeof(void*), &context, nullptr);
            clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(void*), &used, nullptr);
            CHECK(used == devices[i]);
        }
    }
    CHECK(index >= 2);
    check_error(ErrorCode::unavailable, "the last device",
                [&] { Device::open("opencl:" + std::to_string(index)); });
}
