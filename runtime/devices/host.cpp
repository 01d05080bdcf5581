#include <algorithm>
#include <cstring>

#include "checks.h"
#include "devices/driver.h"
#include "devices/thread_pool.h"
#include "halide_hooks.h"
#include "lifetime.h"
#include "system/pages.h"
#include "system/resources.h"

namespace bromide {
namespace detail {

namespace {

/// Allocations from this size on are mapped, to get huge pages: faulting in a photo 4 KiB at a time takes
/// longer than any op on it.
constexpr std::size_t mapped_bytes = std::size_t{2} << 20;

constexpr int most_threads = 256;

/// A copy, cut into one task for each thread: memcpy is fastest on long runs.
struct ParallelCopy {
    const RawView& from;
    const RawView& to;
    int tasks;

    void run(int task) const {
        const auto* source = static_cast<const std::byte*>(from.host_address(0, 0, 0));
        auto* target = static_cast<std::byte*>(to.host_address(0, 0, 0));
        const bool flat = from.dense() && to.dense();
        const std::size_t units = flat ? from.span_bytes() : from.height;
        const std::size_t begin = units * task / tasks, end = units * (task + 1) / tasks;
        if (flat) {
            std::memcpy(target + begin, source + begin, end - begin);
            return;
        }
        for (std::size_t y = begin; y < end; ++y) {
            std::memcpy(target + y * to.stride_bytes(), source + y * from.stride_bytes(), from.row_bytes());
        }
    }
};

class HostDriver final : public Driver {
public:
    explicit HostDriver(const DeviceInfo& info) : Driver(info) {
        resize_pool(std::min(info.compute_units, most_threads));
        guard_cpu_detection();
    }

    void* allocate(std::size_t bytes) override {
        void* memory = bytes < mapped_bytes ? allocate_aligned(64, (bytes + 63) / 64 * 64) : map_pages(bytes);
        if (memory == nullptr) {
            fail(ErrorCode::out_of_memory, "allocate", "the host has no room for ", bytes, " bytes");
        }
        return memory;
    }

    void release(void* memory, std::size_t bytes) noexcept override {
        if (bytes < mapped_bytes) {
            free_aligned(memory);
        } else {
            unmap_pages(memory, bytes);
        }
    }

    void zero_new(void* memory, std::size_t bytes) override {
        if (bytes < mapped_bytes) {
            std::memset(memory, 0, bytes);
        }
    }

    void copy(const RawView& from, const RawView& to) override {
        ParallelCopy job{from, to, from.row_bytes() * from.height < mapped_bytes ? 1 : pool_size()};
        const auto run = [](void* /*user_context*/, int task, uint8_t* closure) {
            reinterpret_cast<const ParallelCopy*>(closure)->run(task);
            return 0;
        };
        run_in_parallel(run, nullptr, 0, job.tasks, reinterpret_cast<uint8_t*>(&job));
    }
};

}  // namespace

Driver& host_driver() {
    return made_once([] {
        const DeviceInfo info{Backend::host, 0, "CPU", false, usable_cpus(), usable_memory()};
        return &make_lasting<HostDriver>(make_lasting<DeviceInfo>(info));
    });
}

}  // namespace detail

int host_threads() {
    detail::host_driver();
    return detail::pool_size();
}

void set_host_threads(int count) {
    if (count < 0) {
        detail::fail(ErrorCode::invalid_argument, "set_host_threads", "the count is ", count);
    }
    detail::host_driver();
    detail::resize_pool(std::min(count > 0 ? count : detail::usable_cpus(), detail::most_threads));
}

}  // namespace bromide
