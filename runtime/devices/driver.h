#pragma once

#include <bromide/detail/raw_view.h>
#include <bromide/device.h>

#include <utility>
#include <vector>

namespace bromide::detail {

/// One open device.
class Driver {
public:
    /// `info` outlasts all drivers, and those of one piece of hardware share it.
    explicit Driver(const DeviceInfo& info) : info_(info) {}
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    virtual ~Driver() = default;

    static Driver& of(const Device& device) { return *device.driver_; }
    Device device() { return Device(*this); }
    const DeviceInfo& info() const { return info_; }

    virtual void* allocate(std::size_t bytes) = 0;
    virtual void release(void* memory, std::size_t bytes) noexcept = 0;

    /// Zeroes memory that `allocate` has just returned.
    virtual void zero_new(void* memory, std::size_t bytes) = 0;

    /// One transfer of equal, non-empty views. Each is on this device or on the host.
    virtual void copy(const RawView& from, const RawView& to) = 0;

    /// The size of the last cache before memory, for kernels that prefetch into it. 0 where none does.
    virtual int processor_cache_bytes() const { return 0; }

    virtual void sync() {}
    virtual void release_cached_memory() {}
    virtual void set_cache_limit(std::size_t /*bytes*/) {}
    virtual DeviceCounters counters() const { return {}; }

private:
    const DeviceInfo& info_;
};

Driver& host_driver();

/// Loads the driver of a GPU backend. It throws an `unavailable` Error that says why, rather than list no
/// device.
const std::vector<DeviceInfo>& list_devices(Backend backend);

// Only for `list_devices`, which knows whether the driver is this process's own.
const std::vector<DeviceInfo>& list_cuda_devices();
const std::vector<DeviceInfo>& list_opencl_devices();

// Each call makes a lasting driver for an entry of those lists.
Driver& open_cuda(const DeviceInfo& info);
Driver& open_opencl(const DeviceInfo& info);

}  // namespace bromide::detail
