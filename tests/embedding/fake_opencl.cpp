#include "embedding/fake_opencl.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <utility>

#include "devices/opencl_api.h"

namespace {

namespace opencl = bromide::detail::opencl;
using std::size_t;

struct Gpu {
    const char* name;
    const char* version;
    unsigned denies = 0;  ///< A query that it answers with false.
    unsigned fails = 0;   ///< One that it does not answer.
};

constexpr const char* recent = "OpenCL 3.0 ";
Gpu gpus[] = {{"old", "OpenCL 1.1 "},
              {"unavailable", recent, opencl::device_available},
              {"without a compiler", recent, opencl::device_has_compiler},
              {"silent", recent, 0, opencl::device_available},
              {"nameless", recent, 0, opencl::device_name},
              {"integrated", "OpenCL 1.2 "},
              {"card", recent, opencl::device_shares_host_memory}};

int answer(const char* text, void* value) {
    std::memcpy(value, text, std::strlen(text) + 1);
    return 0;
}

/// In as many bytes as the caller has room for.
int answer(uint64_t number, size_t capacity, void* value) {
    std::memcpy(value, &number, std::min(capacity, sizeof number));
    return 0;
}

}  // namespace

FakeOpencl& fake_opencl() {
    static FakeOpencl state;
    return state;
}

extern "C" {

int clGetPlatformIDs(unsigned capacity, void** platforms, unsigned* count) {
    std::fill_n(platforms, capacity, nullptr);
    return count != nullptr ? answer(1, sizeof *count, count) : 0;
}

int clGetDeviceIDs(void* /*platform*/, uint64_t /*type*/, unsigned capacity, Gpu** devices, unsigned* count) {
    std::transform(gpus, gpus + capacity, devices, [](Gpu& gpu) { return &gpu; });
    return count != nullptr ? answer(std::size(gpus), sizeof *count, count) : 0;
}

int clGetDeviceInfo(const Gpu* gpu, unsigned what, size_t capacity, void* value) {
    if (what == gpu->fails) {
        return opencl::error_out_of_resources;
    }
    switch (what) {
        case opencl::device_name:
            return answer(gpu->name, value);
        case opencl::device_version:
            return answer(gpu->version, value);
        case opencl::device_type:
            return answer(opencl::type_gpu, capacity, value);
        default:
            // This much of everything, and as text it is empty.
            return answer(what == gpu->denies ? 0 : FakeOpencl::memory_bytes, capacity, value);
    }
}

void* clCreateBuffer(void* /*context*/, uint64_t /*flags*/, size_t bytes, void* /*host*/, int* status) {
    if (fake_opencl().bytes_in_use + bytes > FakeOpencl::memory_bytes) {
        *status = opencl::error_allocation_failure;
        return nullptr;
    }
    fake_opencl().bytes_in_use += bytes;
    return new size_t(bytes);
}

int clReleaseMemObject(const size_t* buffer) {
    fake_opencl().bytes_released += *buffer;
    delete buffer;
    return 0;
}

int clFinish() {
    fake_opencl().bytes_in_use -= std::exchange(fake_opencl().bytes_released, 0);
    return 0;
}

int clGetKernelWorkGroupInfo(void* /*kernel*/, void* /*device*/, unsigned /*what*/, size_t capacity,
                             void* value) {
    return answer(fake_opencl().threads_reported, capacity, value);
}

int clEnqueueNDRangeKernel(void* /*queue*/, void* /*kernel*/, unsigned /*dimensions*/,
                           const size_t* /*offset*/, const size_t* /*all*/, const size_t* group) {
    const bool fits = group[0] * group[1] * group[2] <= fake_opencl().threads_launched;
    return fits ? 0 : opencl::error_invalid_work_group_size;
}

void* clCreateProgramWithSource(void* /*context*/, unsigned /*count*/, const char** sources) {
    fake_opencl().last_source = sources[0];
    return nullptr;
}

// The rest succeed, and what they make is null.
intptr_t succeed() {
    return 0;
}

[[gnu::alias("succeed")]] intptr_t clGetPlatformInfo(), clGetCommandQueueInfo(), clGetMemObjectInfo(),
    clGetProgramBuildInfo(), clRetainContext(), clRetainCommandQueue(), clReleaseContext(),
    clReleaseCommandQueue(), clReleaseProgram(), clReleaseKernel(), clCreateContext(), clCreateCommandQueue(),
    clBuildProgram(), clCreateKernel(), clSetKernelArg(), clEnqueueFillBuffer(), clEnqueueReadBuffer(),
    clEnqueueWriteBuffer(), clEnqueueCopyBuffer(), clEnqueueReadBufferRect(), clEnqueueWriteBufferRect(),
    clEnqueueCopyBufferRect();

}  // extern "C"
