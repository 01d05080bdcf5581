#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "system/shared_library.h"

// The part of the CUDA driver API that Bromide calls, declared here so that building needs no toolkit.
// Device addresses and handles are all pointers.

namespace bromide::detail::cuda {

constexpr int error_invalid_value = 1;
constexpr int error_out_of_memory = 2;
constexpr int error_would_join_capture = 906;  // CUDA_ERROR_STREAM_CAPTURE_IMPLICIT
constexpr int capture_mode_relaxed = 2;
constexpr int attribute_block_threads = 1;
constexpr int attribute_block_shared_bytes = 8;
constexpr int attribute_multiprocessors = 16;
constexpr int attribute_l2_bytes = 38;
constexpr int attribute_capability_major = 75;
constexpr int attribute_capability_minor = 76;
constexpr int pointer_device_address = 3;
constexpr int jit_most_registers = 0;
constexpr std::uintptr_t stream_legacy = 1;
constexpr std::uintptr_t stream_per_thread = 2;
constexpr int launch_early = 6;  // CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION
constexpr int memory_host = 1;
constexpr int memory_device = 2;

/// CUDA_MEMCPY2D
struct Copy2d {
    struct Side {
        std::size_t x_bytes;
        std::size_t y;
        int memory_type;
        void* host;
        void* device;
        void* array;
        std::size_t pitch;
    };
    Side from;
    Side to;
    std::size_t width_bytes;
    std::size_t height;
};

/// CUlaunchAttribute
struct LaunchAttribute {
    int id;
    alignas(8) std::array<int, 16> value;
};

/// CUlaunchConfig
struct LaunchConfig {
    std::array<int, 3> blocks;
    std::array<int, 3> threads;
    int shared_bytes;
    void* stream;
    LaunchAttribute* attributes;
    unsigned attribute_count;
};

/// cuLaunchKernelEx, which is not in the table below because drivers for older GPUs may lack it.
using LaunchWithAttributes = int(const LaunchConfig* config, void* kernel, void** arguments, void** extra);

struct Api {
    SharedLibrary library{cuda_driver_file, BROMIDE_WITH_CUDA};
    int (*init)(unsigned flags) = library["cuInit"];
    int (*error_string)(int error, const char** text) = library["cuGetErrorString"];
    int (*driver_version)(int* version) = library["cuDriverGetVersion"];
    int (*device_count)(int* count) = library["cuDeviceGetCount"];
    int (*device_at)(int* device, int index) = library["cuDeviceGet"];
    int (*device_name)(char* name, int capacity, int device) = library["cuDeviceGetName"];
    int (*device_attribute)(int* value, int attribute, int device) = library["cuDeviceGetAttribute"];
    int (*device_memory)(std::size_t* bytes, int device) = library["cuDeviceTotalMem_v2"];
    int (*retain_primary_context)(void** context, int device) = library["cuDevicePrimaryCtxRetain"];
    int (*release_primary_context)(int device) = library["cuDevicePrimaryCtxRelease_v2"];
    int (*push_context)(void* context) = library["cuCtxPushCurrent_v2"];
    int (*pop_context)(void** context) = library["cuCtxPopCurrent_v2"];
    int (*sync_context)() = library["cuCtxSynchronize"];
    int (*sync_stream)(void* stream) = library["cuStreamSynchronize"];
    int (*stream_context)(void* stream, void** context) = library["cuStreamGetCtx"];
    int (*is_capturing)(void* stream, int* status) = library["cuStreamIsCapturing"];
    int (*exchange_capture_mode)(int* mode) = library["cuThreadExchangeStreamCaptureMode"];
    int (*pointer_attribute)(void* value, int attribute,
                             const void* address) = library["cuPointerGetAttribute"];
    int (*allocate)(void** address, std::size_t bytes) = library["cuMemAlloc_v2"];
    int (*free)(void* address) = library["cuMemFree_v2"];
    int (*set_bytes)(void* address, unsigned char value, std::size_t count,
                     void* stream) = library["cuMemsetD8Async"];
    int (*copy)(void* to, const void* from, std::size_t bytes) = library["cuMemcpy"];
    int (*copy_2d)(const Copy2d* copy) = library["cuMemcpy2DUnaligned_v2"];
    int (*queue_copy)(void* to, const void* from, std::size_t bytes, void* stream) = library["cuMemcpyAsync"];
    int (*queue_copy_2d)(const Copy2d* copy, void* stream) = library["cuMemcpy2DAsync_v2"];
    int (*load_module)(void** module, const char* ptx, unsigned count, const int* options,
                       const std::uintptr_t* values) = library["cuModuleLoadDataEx"];
    int (*unload_module)(void* module) = library["cuModuleUnload"];
    int (*find_kernel)(void** kernel, void* module, const char* name) = library["cuModuleGetFunction"];
    int (*launch)(void* kernel, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z, unsigned threads_x,
                  unsigned threads_y, unsigned threads_z, unsigned shared_bytes, void* stream,
                  void** arguments, void** extra) = library["cuLaunchKernel"];
};

}  // namespace bromide::detail::cuda
