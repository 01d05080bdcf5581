#pragma once

#include <bromide/detail/raw_view.h>
#include <bromide/device.h>

#include <memory>
#include <utility>
#include <vector>

struct halide_buffer_t;

namespace bromide::detail {

/// One open device. Drivers are never destroyed, so an Image may outlive main.
class Driver {
public:
    explicit Driver(DeviceInfo info) : info_(std::move(info)) {}
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    virtual ~Driver() = default;

    static Driver& of(const Device& device) { return *device.driver_; }
    Device device() { return Device(*this); }
    const DeviceInfo& info() const { return info_; }

    virtual void* allocate(std::size_t bytes) = 0;
    virtual void release(void* memory, std::size_t bytes) noexcept = 0;

    /// Zeroes a block that `allocate` has just returned.
    virtual void zero_new(void* memory, std::size_t bytes) = 0;

    /// One transfer of equal, non-empty views. Each is on this device or on the host.
    virtual void copy(const RawView& from, const RawView& to) = 0;

    /// Points a Halide buffer at `offset` bytes into a block, and returns the part of the offset that it
    /// could not apply.
    virtual std::size_t attach(halide_buffer_t& buffer, void* memory, std::size_t offset) = 0;

    /// Undoes `attach`. On a GPU it returns the block, if the offset was 0.
    virtual void* detach(halide_buffer_t& buffer) noexcept = 0;

    virtual void sync() {}
    virtual void release_cached_memory() {}
    virtual DeviceCounters counters() const { return {}; }

private:
    DeviceInfo info_;
};

Driver& host_driver();

// The lists throw an `unavailable` Error that says why, rather than being empty.
const std::vector<DeviceInfo>& list_cuda_devices();
const std::vector<DeviceInfo>& list_opencl_devices();
std::unique_ptr<Driver> open_cuda(const DeviceInfo& info);
std::unique_ptr<Driver> open_opencl(const DeviceInfo& info);

}  // namespace bromide::detail
