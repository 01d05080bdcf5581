#pragma once

#include <bromide/error.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bromide {

namespace detail {
class Driver;
}

enum class Backend { host, cuda, opencl };

/// "host", "cuda" or "opencl".
const char* to_string(Backend backend);

struct DeviceInfo {
    Backend backend = Backend::host;
    int index = 0;  ///< Among the devices of its backend.
    std::string name;
    bool is_gpu = false;
    int compute_units = 0;
    std::size_t memory_bytes = 0;

    // The rest is empty or zero for the host.
    std::string vendor{};
    std::string architecture{};  ///< Such as "sm_90" for NVIDIA's GPUs, "pocl-cpu", or empty.
    std::string driver_version{};
    int max_work_group_size = 0;          ///< Threads in a block.
    std::size_t shared_memory_bytes = 0;  ///< For one block.
    bool is_integrated = false;           ///< An OpenCL GPU that shares the host's memory.
    bool has_doubles = true;  ///< Only an OpenCL device may lack them. It then refuses ops on doubles.

    /// What Device::open takes for this device: "host", "cuda:0", "opencl:1".
    std::string id() const;
};

/// What one backend offers on this machine.
struct BackendSurvey {
    Backend backend = Backend::host;
    std::vector<DeviceInfo> devices;
    std::string why_absent;  ///< Set when there are no devices.
};

/// Loads each backend's driver and lists its devices, without opening any.
std::vector<BackendSurvey> survey_backends();

/// Running totals for one GPU, from when it was opened. The host's stay at zero.
struct DeviceCounters {
    std::uint64_t uploads = 0;    ///< Transfers from the host.
    std::uint64_t downloads = 0;  ///< Transfers to the host.
    std::uint64_t allocations =
        0;                       ///< Made by the driver; memory that is reused from the cache does not count.
    std::size_t bytes_held = 0;  ///< In Images, scratch and the cache of freed memory.
    std::uint64_t compilations = 0;  ///< Pipelines whose kernels the driver has compiled.
};

/// A handle to a place where Images live and ops run. Copies are cheap and refer to the same device,
/// which stays open unless it was adopted. GPU ops are queued in order and return early.
class Device {
public:
    /// The host.
    Device();

    /// Opens "host", "cuda", "opencl" or "auto"; "cuda:1" and "opencl:1" choose by index. A named backend
    /// is used or refused. "auto" takes a real GPU, else the host.
    static Device open(std::string_view name);

    Backend backend() const { return backend_; }
    const DeviceInfo& info() const;
    const std::string& name() const { return info().name; }

    /// Waits for all queued work, and throws if any of it failed.
    void sync() const;

    /// Compiles the GPU kernels of every op that the program links, which else happens at each one's first
    /// call. Other threads may run ops meanwhile. A kernel that does not compile is reported by its op.
    void warm_up() const;

    DeviceCounters counters() const;

    /// Hands the cache of freed memory back to the driver.
    void release_cached_memory() const;

    /// Bounds that cache. The default is an eighth of the device's memory, and at most 4 GiB.
    void set_cache_limit(std::size_t bytes) const;

    friend bool operator==(const Device& a, const Device& b) { return a.driver_ == b.driver_; }
    friend bool operator!=(const Device& a, const Device& b) { return !(a == b); }

private:
    friend class detail::Driver;
    explicit Device(detail::Driver& driver);

    detail::Driver* driver_;
    Backend backend_;
};

/// A Device on a caller's stream or queue, from <bromide/cuda.h> or <bromide/opencl.h>. The Device, and
/// copies and Views of it, are valid while this or a non-empty Image on it lasts.
using AdoptedDevice = std::shared_ptr<const Device>;

/// The threads that host ops use: by default, one for each CPU that the process may run on, or fewer if a
/// container's quota allows less. Ops make do with fewer still if the system cannot start that many.
int host_threads();

/// Sets that number; 0 restores the default. No op may be running meanwhile.
void set_host_threads(int count);

}  // namespace bromide
