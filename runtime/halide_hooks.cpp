// Replaces weak functions of Halide's runtime. They are defined beside CallContext so that every program
// that runs a pipeline links them.

#include "halide_hooks.h"

#include <HalideRuntime.h>

#include <cstdio>
#include <cstring>

#include "checks.h"
#include "devices/cuda_api.h"
#include "devices/gpu_driver.h"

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

namespace {

/// Null when Halide's exit destructors call, which then find no context to tear down.
const GpuDriver* gpu_of(void* user_context) {
    return user_context != nullptr
               ? static_cast<GpuDriver*>(&static_cast<CallContext*>(user_context)->driver())
               : nullptr;
}

/// GPU pipelines do not look at what the runtime returns. Withholding the context after a failure keeps
/// their later kernels from being launched.
int context_status(void* user_context) {
    const bool failed = user_context != nullptr && static_cast<CallContext*>(user_context)->failed();
    return failed ? halide_error_code_gpu_device_error : 0;
}

}  // namespace

extern "C" {

// The default prints and aborts.
void halide_error(void* user_context, const char* message) {
    if (user_context != nullptr) {
        static_cast<CallContext*>(user_context)->report(ErrorCode::device_failure, message);
    }
}

// The default prints OpenCL build logs.
void halide_print(void* /*user_context*/, const char* /*message*/) {}

// The default looks only for libcuda.so, a link that comes with the toolkit.
void* halide_cuda_get_symbol(void* /*user_context*/, const char* name) {
    return cuda::api().library.find(name);
}

int halide_cuda_acquire_context(void* user_context, void** context, bool /*create*/) {
    const GpuDriver* gpu = gpu_of(user_context);
    *context = gpu != nullptr ? gpu->context() : nullptr;
    return context_status(user_context);
}

// No lock is needed: Halide makes a kernel object per launch, and the rest of OpenCL is thread-safe.
int halide_acquire_cl_context(void* user_context, void** context, void** queue, bool /*create*/) {
    const GpuDriver* gpu = gpu_of(user_context);
    *context = gpu != nullptr ? gpu->context() : nullptr;
    *queue = gpu != nullptr ? gpu->queue() : nullptr;
    return context_status(user_context);
}

// The default is one string for all devices.
const char* halide_opencl_get_build_options(void* user_context) {
    return gpu_of(user_context)->build_options();
}

int halide_release_cl_context(void* /*user_context*/) {
    return 0;
}

// A pipeline's scratch comes from the device's cache. Halide's own has no bound, and none for OpenCL.
int halide_device_malloc(void* user_context, halide_buffer_t* buffer,
                         const halide_device_interface_t* /*interface*/) {
    if (buffer->device != 0) {
        return 0;
    }
    auto& call = *static_cast<CallContext*>(user_context);
    try {
        call.driver().attach(*buffer, call.driver().allocate(buffer->size_in_bytes()), 0);
        return 0;
    } catch (const Error& error) {
        call.report(error.code(), error.what());
    } catch (const std::bad_alloc&) {
        call.report(ErrorCode::out_of_memory, "the host is out of memory");
    }
    return halide_error_code_device_malloc_failed;
}

int halide_device_free(void* user_context, halide_buffer_t* buffer) {
    if (buffer->device != 0) {
        Driver& driver = static_cast<CallContext*>(user_context)->driver();
        driver.release(driver.detach(*buffer), buffer->size_in_bytes());
    }
    buffer->set_device_dirty(false);
    return 0;
}

}  // extern "C"

}  // namespace bromide::detail
