#pragma once

#include <cstddef>
#include <cstdint>

#include "devices/shared_library.h"

// The part of OpenCL 1.2 that Bromide calls, declared here so that building needs no headers.
// Handles are all pointers.

namespace bromide::detail::opencl {

using std::size_t;

constexpr int error_allocation_failure = -4;
constexpr int error_out_of_resources = -5;
constexpr int error_out_of_host_memory = -6;
constexpr int error_invalid_buffer_size = -61;
constexpr uint64_t type_gpu = 1 << 2;
constexpr uint64_t type_all = 0xffffffff;
constexpr uint64_t memory_read_write = 1;
constexpr unsigned device_type = 0x1000;
constexpr unsigned device_compute_units = 0x1002;
constexpr unsigned device_work_group_size = 0x1004;
constexpr unsigned device_global_memory = 0x101f;
constexpr unsigned device_local_memory = 0x1023;
constexpr unsigned device_name = 0x102b;
constexpr unsigned device_vendor = 0x102c;
constexpr unsigned device_driver_version = 0x102d;
constexpr unsigned device_extensions = 0x1030;
constexpr unsigned device_nvidia_major = 0x4000;
constexpr unsigned device_nvidia_minor = 0x4001;

/// clEnqueueReadBufferRect and clEnqueueWriteBufferRect
using HostRectCopy = int(void* queue, void* buffer, unsigned blocking, const size_t* buffer_origin,
                         const size_t* host_origin, const size_t* region, size_t buffer_row_pitch,
                         size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                         void* host, unsigned wait_count, const void* wait_list, void* event);

/// clEnqueueReadBuffer and clEnqueueWriteBuffer
using HostCopy = int(void* queue, void* buffer, unsigned blocking, size_t offset, size_t bytes, void* host,
                     unsigned wait_count, const void* wait_list, void* event);

struct Api {
    SharedLibrary library{"libOpenCL.so.1"};
    int (*platforms)(unsigned capacity, void** platforms, unsigned* count) = library["clGetPlatformIDs"];
    int (*devices)(void* platform, uint64_t type, unsigned capacity, void** devices,
                   unsigned* count) = library["clGetDeviceIDs"];
    int (*device_info)(void* device, unsigned what, size_t capacity, void* value,
                       size_t* size) = library["clGetDeviceInfo"];
    void* (*create_context)(const intptr_t* properties, unsigned count, void* const* devices, void* notify,
                            void* user_data, int* status) = library["clCreateContext"];
    void* (*create_queue)(void* context, void* device, uint64_t properties,
                          int* status) = library["clCreateCommandQueue"];
    int (*finish)(void* queue) = library["clFinish"];
    void* (*create_buffer)(void* context, uint64_t flags, size_t bytes, void* host,
                           int* status) = library["clCreateBuffer"];
    int (*release_buffer)(void* buffer) = library["clReleaseMemObject"];
    int (*fill)(void* queue, void* buffer, const void* pattern, size_t pattern_bytes, size_t offset,
                size_t bytes, unsigned wait_count, const void* wait_list,
                void* event) = library["clEnqueueFillBuffer"];
    HostCopy* read = library["clEnqueueReadBuffer"];
    HostCopy* write = library["clEnqueueWriteBuffer"];
    HostRectCopy* read_rect = library["clEnqueueReadBufferRect"];
    HostRectCopy* write_rect = library["clEnqueueWriteBufferRect"];
    int (*copy)(void* queue, void* from, void* to, size_t from_offset, size_t to_offset, size_t bytes,
                unsigned wait_count, const void* wait_list, void* event) = library["clEnqueueCopyBuffer"];
    int (*copy_rect)(void* queue, void* from, void* to, const size_t* from_origin, const size_t* to_origin,
                     const size_t* region, size_t from_row_pitch, size_t from_slice_pitch,
                     size_t to_row_pitch, size_t to_slice_pitch, unsigned wait_count, const void* wait_list,
                     void* event) = library["clEnqueueCopyBufferRect"];
};

}  // namespace bromide::detail::opencl
