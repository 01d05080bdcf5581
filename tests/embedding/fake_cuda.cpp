#include "embedding/fake_cuda.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "devices/cuda_api.h"

namespace {

namespace cuda = bromide::detail::cuda;
using Context = FakeCuda::Context;

/// As in the real driver, most calls need one.
Context& current_context() {
    const FakeCuda& state = fake_cuda();
    if (state.shut_down || state.process != getpid() || state.context_stack.empty()) {
        std::abort();
    }
    return *state.context_stack.back();
}

int break_capture() {
    fake_cuda().capture.is_broken = true;
    return 900;
}

/// For the calls that a capture forbids on every stream, unless the thread's mode is relaxed.
int check_capture_mode() {
    const bool forbidden =
        fake_cuda().capture.stream != nullptr && fake_cuda().capture_mode != cuda::capture_mode_relaxed;
    return forbidden ? break_capture() : 0;
}

bool is_captured(void* stream) {
    return stream != nullptr && stream == fake_cuda().capture.stream;
}

int queue_work(void* stream) {
    if (stream == nullptr && fake_cuda().capture.is_blocking) {
        return break_capture();
    }
    fake_cuda().capture.nodes += is_captured(stream) ? 1 : 0;
    current_context().busy = true;
    fake_cuda().last_work = {&current_context(), stream};
    return 0;
}

int copy_rows(const cuda::Copy2d& copy, void* stream) {
    if (std::max(copy.from.pitch, copy.to.pitch) > FakeCuda::most_pitch) {
        return cuda::error_invalid_value;
    }
    const auto row = [](const cuda::Copy2d::Side& side, std::size_t y) {
        return static_cast<char*>(side.memory_type == cuda::memory_host ? side.host : side.device) +
               y * side.pitch;
    };
    for (std::size_t y = 0; y < copy.height; ++y) {
        std::memcpy(row(copy.to, y), row(copy.from, y), copy.width_bytes);
    }
    return queue_work(stream);
}

template <class Value>
int answer(Value* where, Value value) {
    *where = value;
    return 0;
}

}  // namespace

FakeCuda& fake_cuda() {
    static auto& state = *new FakeCuda;
    return state;
}

extern "C" {

int cuInit(unsigned /*flags*/) {
    fake_cuda().process = getpid();
    return std::atexit([] { fake_cuda().shut_down = true; });
}
int cuGetErrorString(int /*error*/, const char** text) {
    return answer<const char*>(text, "a planted fault");
}
int cuDriverGetVersion(int* version) {
    return answer(version, 12040);
}
int cuDeviceGetCount(int* count) {
    return answer(count, 2);
}
int cuDeviceGet(int* device, int index) {
    return answer(device, index);
}
int cuDeviceGetName(char* name, int /*capacity*/, int device) {
    return answer(name, static_cast<char>('A' + device));
}
int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
    return answer(bytes, FakeCuda::memory_bytes);
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
    return answer(value, attribute == cuda::attribute_block_threads        ? 1024
                         : attribute == cuda::attribute_block_shared_bytes ? 49152
                                                                           : 8 + device);
}

int cuDevicePrimaryCtxRetain(Context** context, int device) {
    ++fake_cuda().primary[device].holds;
    return answer(context, &fake_cuda().primary[device]);
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    if (fake_cuda().process != getpid()) {
        std::abort();
    }
    --fake_cuda().primary[device].holds;
    return 0;
}

int cuCtxPushCurrent_v2(Context* context) {
    fake_cuda().context_stack.push_back(context);
    return 0;
}

int cuCtxPopCurrent_v2(Context** /*context*/) {
    fake_cuda().context_stack.pop_back();
    return 0;
}

int cuCtxSynchronize() {
    return fake_cuda().capture.stream != nullptr ? break_capture() : answer(&current_context().busy, false);
}

int cuStreamIsCapturing(void* stream, int* status) {
    current_context();
    return stream == nullptr && fake_cuda().capture.is_blocking ? cuda::error_would_join_capture
                                                                : answer(status, is_captured(stream) ? 1 : 0);
}

int cuThreadExchangeStreamCaptureMode(int* mode) {
    std::swap(*mode, fake_cuda().capture_mode);
    return 0;
}

int cuStreamGetCtx(Context** stream, Context** context) {
    return answer(context, stream != nullptr ? *stream : &current_context());
}
int cuStreamSynchronize(void* stream) {
    return is_captured(stream) || check_capture_mode() != 0 ? break_capture() : queue_work(stream);
}

int cuPointerGetAttribute(const char** value, int /*attribute*/, const char* address) {
    for (const auto& [start, bytes] : fake_cuda().blocks) {
        if (address >= start && address < start + bytes) {
            return answer(value, address);
        }
    }
    return 1;
}

int cuMemAlloc_v2(char** address, std::size_t bytes) {
    std::size_t wanted = bytes;
    for (const auto& block : fake_cuda().blocks) {
        wanted += block.second;
    }
    if (wanted > FakeCuda::memory_bytes) {
        return cuda::error_out_of_memory;
    }
    *address = static_cast<char*>(std::malloc(bytes));
    fake_cuda().blocks[*address] = bytes;
    return check_capture_mode();
}

int cuMemFree_v2(char* address) {
    fake_cuda().blocks.erase(address);
    std::free(address);
    current_context().busy = false;
    return check_capture_mode();
}

int cuMemsetD8Async(void* /*address*/, unsigned char /*value*/, std::size_t /*count*/, void* stream) {
    return queue_work(stream);
}

int cuMemcpyAsync(void* to, const void* from, std::size_t bytes, void* stream) {
    std::memcpy(to, from, bytes);
    return queue_work(stream);
}

int cuMemcpy(void* to, const void* from, std::size_t bytes) {
    return cuMemcpyAsync(to, from, bytes, nullptr);
}

int cuMemcpy2DAsync_v2(const cuda::Copy2d* copy, void* stream) {
    const bool within_gpu = copy->from.memory_type == copy->to.memory_type;
    const bool pitched = copy->from.pitch % 512 == 0 && copy->to.pitch % 512 == 0;
    return within_gpu && !pitched ? cuda::error_invalid_value : copy_rows(*copy, stream);
}

int cuMemcpy2DUnaligned_v2(const cuda::Copy2d* copy) {
    return copy_rows(*copy, nullptr);
}

int cuModuleLoadDataEx(std::string** module, const char* ptx) {
    const int error = std::max(fake_cuda().compile_error, check_capture_mode());
    fake_cuda().modules += error == 0 ? 1 : 0;
    fake_cuda().last_ptx = ptx;
    return error != 0 ? error : answer(module, new std::string(ptx));
}

int cuModuleUnload(const std::string* module) {
    delete module;
    --fake_cuda().modules;
    // The manual does not say that this waits for the module's kernels.
    if (current_context().busy) {
        std::abort();
    }
    return 0;
}

int cuModuleGetFunction(const char** kernel, const std::string* module, const char* name) {
    *kernel = std::strstr(module->c_str(), name);
    return *kernel != nullptr ? 0 : 500;
}

int cuLaunchKernel(void* /*kernel*/, unsigned /*blocks_x*/, unsigned /*blocks_y*/, unsigned /*blocks_z*/,
                   unsigned /*threads_x*/, unsigned /*threads_y*/, unsigned /*threads_z*/,
                   unsigned /*shared_bytes*/, void* stream) {
    ++fake_cuda().launches;
    return queue_work(stream);
}

int cuLaunchKernelEx(const cuda::LaunchConfig* config) {
    ++fake_cuda().launches;
    const bool early = config->attribute_count == 1 && config->attributes->id == cuda::launch_early;
    fake_cuda().early_launches += early ? config->attributes->value[0] : 0;
    return queue_work(config->stream);
}

}  // extern "C"
