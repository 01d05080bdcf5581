#pragma once

#include <bromide/device.h>

#include <cstddef>
#include <cstdint>

#include "devices/programs.h"
#include "system/shared_library.h"

// The part of OpenCL 1.2 that Bromide calls, declared here so that building needs no headers.
// Handles are all pointers.

namespace bromide::detail::opencl {

using std::size_t;

constexpr int error_allocation_failure = -4;
constexpr int error_out_of_resources = -5;
constexpr int error_out_of_host_memory = -6;
constexpr int error_copy_overlap = -8;
constexpr int error_build_failure = -11;
constexpr int error_invalid_work_group_size = -54;
constexpr int error_invalid_buffer_size = -61;
constexpr uint64_t type_cpu = 1 << 1;
constexpr uint64_t type_gpu = 1 << 2;
constexpr uint64_t type_all = 0xffffffff;
constexpr uint64_t memory_read_write = 1;
constexpr uint64_t memory_write_only = 2;
constexpr uint64_t memory_read_only = 4;
constexpr uint64_t queue_out_of_order = 1;
constexpr intptr_t context_platform = 0x1084;
constexpr unsigned platform_name = 0x0902;
constexpr unsigned device_type = 0x1000;
constexpr unsigned device_compute_units = 0x1002;
constexpr unsigned device_work_group_size = 0x1004;
constexpr unsigned device_global_memory = 0x101f;
constexpr unsigned device_constant_bytes = 0x1020;
constexpr unsigned device_constant_arguments = 0x1021;
constexpr unsigned device_local_memory = 0x1023;
constexpr unsigned device_available = 0x1027;
constexpr unsigned device_has_compiler = 0x1028;
constexpr unsigned device_name = 0x102b;
constexpr unsigned device_vendor = 0x102c;
constexpr unsigned device_driver_version = 0x102d;
constexpr unsigned device_version = 0x102f;
constexpr unsigned device_extensions = 0x1030;
constexpr unsigned device_platform = 0x1031;
constexpr unsigned device_shares_host_memory = 0x1035;
constexpr unsigned device_nvidia_major = 0x4000;
constexpr unsigned device_nvidia_minor = 0x4001;
constexpr unsigned queue_context = 0x1090;
constexpr unsigned queue_device = 0x1091;
constexpr unsigned queue_properties = 0x1093;
constexpr unsigned memory_type = 0x1100;
constexpr unsigned memory_flags = 0x1101;
constexpr unsigned memory_size = 0x1102;
constexpr unsigned memory_context = 0x1106;
constexpr unsigned memory_type_buffer = 0x10f0;
constexpr unsigned program_build_log = 0x1183;
constexpr unsigned kernel_work_group_size = 0x11b0;

/// clGetDeviceInfo and its like
using Query = int(void* object, unsigned what, size_t capacity, void* value, size_t* size);

/// The same, of a program or kernel as it is on one device
using DeviceQuery = int(void* object, void* device, unsigned what, size_t capacity, void* value,
                        size_t* size);

/// clRetain... and clRelease...
using Count = int(void* object);

/// clEnqueueReadBufferRect and clEnqueueWriteBufferRect
using HostRectCopy = int(void* queue, void* buffer, unsigned blocking, const size_t* buffer_origin,
                         const size_t* host_origin, const size_t* region, size_t buffer_row_pitch,
                         size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                         void* host, unsigned wait_count, const void* wait_list, void* event);

/// clEnqueueReadBuffer and clEnqueueWriteBuffer
using HostCopy = int(void* queue, void* buffer, unsigned blocking, size_t offset, size_t bytes, void* host,
                     unsigned wait_count, const void* wait_list, void* event);

struct Api {
    SharedLibrary library{opencl_driver_file, BROMIDE_WITH_OPENCL};
    int (*platforms)(unsigned capacity, void** platforms, unsigned* count) = library["clGetPlatformIDs"];
    int (*devices)(void* platform, uint64_t type, unsigned capacity, void** devices,
                   unsigned* count) = library["clGetDeviceIDs"];
    Query* platform_info = library["clGetPlatformInfo"];
    Query* device_info = library["clGetDeviceInfo"];
    Query* queue_info = library["clGetCommandQueueInfo"];
    Query* memory_info = library["clGetMemObjectInfo"];
    DeviceQuery* build_info = library["clGetProgramBuildInfo"];
    DeviceQuery* kernel_info = library["clGetKernelWorkGroupInfo"];
    Count* retain_context = library["clRetainContext"];
    Count* retain_queue = library["clRetainCommandQueue"];
    Count* release_context = library["clReleaseContext"];
    Count* release_queue = library["clReleaseCommandQueue"];
    Count* release_buffer = library["clReleaseMemObject"];
    Count* release_program = library["clReleaseProgram"];
    Count* release_kernel = library["clReleaseKernel"];
    void* (*create_context)(const intptr_t* properties, unsigned count, void* const* devices, void* notify,
                            void* user_data, int* status) = library["clCreateContext"];
    void* (*create_queue)(void* context, void* device, uint64_t properties,
                          int* status) = library["clCreateCommandQueue"];
    int (*finish)(void* queue) = library["clFinish"];
    void* (*create_buffer)(void* context, uint64_t flags, size_t bytes, void* host,
                           int* status) = library["clCreateBuffer"];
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
    void* (*create_program)(void* context, unsigned count, const char** sources, const size_t* lengths,
                            int* status) = library["clCreateProgramWithSource"];
    int (*build)(void* program, unsigned count, void* const* devices, const char* options, void* notify,
                 void* user_data) = library["clBuildProgram"];
    void* (*create_kernel)(void* program, const char* name, int* status) = library["clCreateKernel"];
    int (*set_argument)(void* kernel, unsigned index, size_t bytes,
                        const void* value) = library["clSetKernelArg"];
    int (*launch)(void* queue, void* kernel, unsigned dimensions, const size_t* offset,
                  const size_t* global_size, const size_t* group_size, unsigned wait_count,
                  const void* wait_list, void* event) = library["clEnqueueNDRangeKernel"];
};

/// Loads the driver on first use.
const Api& api();

/// Throws unless `status` is 0.
void check(int status, const char* action, ErrorCode code = ErrorCode::device_failure);
bool means_no_memory(int status);

/// One reference to an object.
using Handle = std::unique_ptr<void, Count*>;

template <class Value>
Value property_of(Query* query, void* object, unsigned what, const char* action, ErrorCode code) {
    Value value{};
    check(query(object, what, sizeof value, &value, nullptr), action, code);
    return value;
}

template <class Value>
Value device_property(void* device, unsigned what) {
    return property_of<Value>(api().device_info, device, what, "querying a device", ErrorCode::unavailable);
}

bool has_extension(void* device, const char* name);

/// The cl_device_id of an entry of list_opencl_devices().
void* handle_of(const DeviceInfo& info);

/// Compiles OpenCL C. The program adds to `compilations` now, and if an op in place makes it compile again.
std::unique_ptr<Program> compile(void* context, void* device, const char* source,
                                 std::atomic<std::uint64_t>& compilations);

}  // namespace bromide::detail::opencl
