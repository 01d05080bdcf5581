// What generated pipelines call. GPU work goes straight to Bromide's drivers: Halide's own GPU runtimes make
// an OpenCL kernel object for each launch, compile under one lock, and cannot use a context of several
// devices. Parallel loops go to Bromide's own pool. These functions replace weak ones in Halide's runtime,
// and stand beside CallContext so that every program links them.

#include "halide_hooks.h"

#include <HalideRuntimeCuda.h>
#include <HalideRuntimeOpenCL.h>

#include <cstdio>
#include <cstring>
#include <utility>

#include "checks.h"
#include "devices/gpu_driver.h"
#include "devices/thread_pool.h"
#include "system/fork.h"

namespace bromide::detail {

void CallContext::report(ErrorCode code, const char* message) noexcept {
    const std::lock_guard lock(mutex_);
    if (!code_) {
        code_ = code;
        std::snprintf(message_, sizeof message_, "%.*s", static_cast<int>(std::strcspn(message, "\n")),
                      message);
    }
}

void CallContext::check(int status, std::string_view op) const {
    if (status != 0 || failed()) {
        const bool no_memory = status == halide_error_code_out_of_memory;
        fail(no_memory ? ErrorCode::out_of_memory : code_.value_or(ErrorCode::device_failure), op,
             code_ ? message_ : "Halide returned " + std::to_string(status), " (on ", driver_.info().id(),
             ")");
    }
}

void guard_cpu_detection() {
    static halide_can_use_target_features_t unguarded = nullptr;
    unguarded = halide_set_custom_can_use_target_features([](int count, const uint64_t* features) {
        const ProcessLock lock;
        return unguarded(count, features);
    });
}

namespace {

/// Runs one step of a GPU pipeline, through which no exception may pass. Those pipelines ignore what is
/// returned, so the steps after a failure are left out here.
template <class Step>
int gpu_step(void* user_context, const Step& step) noexcept {
    auto& call = *static_cast<CallContext*>(user_context);
    try {
        if (!call.failed() && (!call.compile_only || call.program == nullptr)) {
            step(call, static_cast<GpuDriver&>(call.driver()));
        }
    } catch (const Error& error) {
        call.report(error.code(), error.what());
    } catch (const std::bad_alloc&) {
        call.report(ErrorCode::out_of_memory, "the host is out of memory");
    }
    return call.failed() ? halide_error_code_gpu_device_error : 0;
}

int find_program(void* user_context, const char* source) {
    return gpu_step(user_context,
                    [&](CallContext& call, GpuDriver& gpu) { call.program = &gpu.program(source); });
}

void require_fit(const Launch& launch, const DeviceInfo& info) {
    if (launch.group_size() > info.max_work_group_size) {
        fail(ErrorCode::unavailable, "a kernel", "needs work groups of ", launch.group_size(),
             " threads, and ", info.id(), " allows ", info.max_work_group_size);
    }
    if (static_cast<std::size_t>(launch.shared_bytes) > info.shared_memory_bytes) {
        fail(ErrorCode::unavailable, "a kernel", "needs ", launch.shared_bytes,
             " bytes of shared memory, and ", info.id(), " allows ", info.shared_memory_bytes);
    }
}

}  // namespace

extern "C" {

// The default prints and aborts.
void halide_error(void* user_context, const char* message) {
    if (user_context != nullptr) {
        static_cast<CallContext*>(user_context)->report(ErrorCode::device_failure, message);
    }
}

int halide_do_par_for(void* user_context, halide_task_t task, int first, int count, uint8_t* closure) {
    return run_in_parallel(task, user_context, first, count, closure);
}

int halide_cuda_initialize_kernels(void* user_context, void** /*state*/, const char* source, int /*size*/) {
    return find_program(user_context, source);
}

int halide_opencl_initialize_kernels(void* user_context, void** /*state*/, const char* source, int /*size*/) {
    return find_program(user_context, source);
}

int halide_cuda_run(void* user_context, void* /*state*/, const char* kernel, int blocks_x, int blocks_y,
                    int blocks_z, int threads_x, int threads_y, int threads_z, int shared_bytes,
                    std::size_t* sizes, void** values, int8_t* is_buffer) {
    const Launch launch{kernel,
                        {blocks_x, blocks_y, blocks_z},
                        {threads_x, threads_y, threads_z},
                        shared_bytes,
                        sizes,
                        values,
                        is_buffer};
    return gpu_step(user_context, [&](CallContext& call, GpuDriver& gpu) {
        require_fit(launch, gpu.info());
        gpu.run(*call.program, launch);
    });
}

int halide_opencl_run(void* user_context, void* state, const char* kernel, int blocks_x, int blocks_y,
                      int blocks_z, int threads_x, int threads_y, int threads_z, int shared_bytes,
                      std::size_t* sizes, void** values, int8_t* is_buffer) {
    return halide_cuda_run(user_context, state, kernel, blocks_x, blocks_y, blocks_z, threads_x, threads_y,
                           threads_z, shared_bytes, sizes, values, is_buffer);
}

void halide_cuda_finalize_kernels(void* /*user_context*/, void* /*state*/) {}
void halide_opencl_finalize_kernels(void* /*user_context*/, void* /*state*/) {}

// Pipelines only hand these back to the functions below.
const halide_device_interface_t* halide_cuda_device_interface() {
    return nullptr;
}

const halide_device_interface_t* halide_opencl_device_interface() {
    return nullptr;
}

// A pipeline's scratch comes from the device's cache.
int halide_device_malloc(void* user_context, halide_buffer_t* buffer,
                         const halide_device_interface_t* /*interface*/) {
    if (buffer->device != 0) {
        return 0;
    }
    return gpu_step(user_context, [&](CallContext& /*call*/, GpuDriver& gpu) {
        buffer->device = reinterpret_cast<std::uintptr_t>(gpu.allocate(buffer->size_in_bytes()));
    });
}

int halide_device_free(void* user_context, halide_buffer_t* buffer) {
    if (buffer->device != 0) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        void* memory = reinterpret_cast<void*>(std::exchange(buffer->device, 0));
        static_cast<CallContext*>(user_context)->driver().release(memory, buffer->size_in_bytes());
    }
    return 0;
}

int halide_copy_to_device(void* user_context, halide_buffer_t* buffer,
                          const halide_device_interface_t* interface) {
    if (buffer->host_dirty()) {
        halide_error(user_context, "a GPU pipeline has a stage on the host");
    }
    return halide_device_malloc(user_context, buffer, interface);
}

}  // extern "C"

}  // namespace bromide::detail
