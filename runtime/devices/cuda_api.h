#pragma once

#include <cstddef>

#include "devices/shared_library.h"

// The part of the CUDA driver API that Bromide calls, declared here so that building needs no toolkit.
// Device addresses and handles are all pointers.

namespace bromide::detail::cuda {

constexpr int error_out_of_memory = 2;
constexpr int attribute_block_threads = 1;
constexpr int attribute_block_shared_bytes = 8;
constexpr int attribute_multiprocessors = 16;
constexpr int attribute_capability_major = 75;
constexpr int attribute_capability_minor = 76;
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

struct Api {
    SharedLibrary library{"libcuda.so.1"};
    int (*init)(unsigned flags) = library["cuInit"];
    int (*error_string)(int error, const char** text) = library["cuGetErrorString"];
    int (*driver_version)(int* version) = library["cuDriverGetVersion"];
    int (*device_count)(int* count) = library["cuDeviceGetCount"];
    int (*device_at)(int* device, int index) = library["cuDeviceGet"];
    int (*device_name)(char* name, int capacity, int device) = library["cuDeviceGetName"];
    int (*device_attribute)(int* value, int attribute, int device) = library["cuDeviceGetAttribute"];
    int (*device_memory)(std::size_t* bytes, int device) = library["cuDeviceTotalMem_v2"];
    int (*retain_primary_context)(void** context, int device) = library["cuDevicePrimaryCtxRetain"];
    int (*push_context)(void* context) = library["cuCtxPushCurrent_v2"];
    int (*pop_context)(void** context) = library["cuCtxPopCurrent_v2"];
    int (*sync_stream)(void* stream) = library["cuStreamSynchronize"];
    int (*allocate)(void** address, std::size_t bytes) = library["cuMemAlloc_v2"];
    int (*free)(void* address) = library["cuMemFree_v2"];
    int (*set_bytes)(void* address, unsigned char value, std::size_t count) = library["cuMemsetD8_v2"];
    int (*copy)(void* to, const void* from, std::size_t bytes) = library["cuMemcpy"];
    int (*copy_2d)(const Copy2d* copy) = library["cuMemcpy2DUnaligned_v2"];
};

/// Loads the driver on first use.
const Api& api();

}  // namespace bromide::detail::cuda
