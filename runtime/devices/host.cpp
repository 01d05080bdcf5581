#include <HalideRuntime.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

#include "checks.h"
#include "devices/driver.h"
#include "lifetime.h"

namespace bromide {
namespace detail {

namespace {

/// Blocks from this size on are mapped, to get huge pages: faulting in a photo 4 KiB at a time takes
/// longer than any op on it.
constexpr std::size_t mapped_bytes = std::size_t{2} << 20;

/// The size of Halide's pool.
constexpr int most_threads = 256;

std::atomic<int> thread_count{1};

int usable_cpus() {
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

void use_threads(int count) {
    thread_count = std::min(count > 0 ? count : usable_cpus(), most_threads);
    halide_set_num_threads(thread_count);
}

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

DeviceInfo describe_host() {
    const auto memory_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return {Backend::host, 0, "CPU", false, usable_cpus(), memory_bytes};
}

class HostDriver final : public Driver {
public:
    explicit HostDriver(const DeviceInfo& info) : Driver(info) { use_threads(0); }

    // Halide ends its pool too, but a plug-in's statics may have used it again since.
    ~HostDriver() override { halide_shutdown_thread_pool(); }

    void* allocate(std::size_t bytes) override {
        void* memory = bytes < mapped_bytes
                           ? std::aligned_alloc(64, (bytes + 63) / 64 * 64)
                           : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == nullptr || memory == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
            fail(ErrorCode::out_of_memory, "allocate", "the host has no room for ", bytes, " bytes");
        }
        if (bytes >= mapped_bytes) {
            madvise(memory, bytes, MADV_HUGEPAGE);
        }
        return memory;
    }

    void release(void* memory, std::size_t bytes) noexcept override {
        if (bytes < mapped_bytes) {
            std::free(memory);
        } else {
            munmap(memory, bytes);
        }
    }

    void zero_new(void* memory, std::size_t bytes) override {
        if (bytes < mapped_bytes) {
            std::memset(memory, 0, bytes);
        }
    }

    void copy(const RawView& from, const RawView& to) override {
        ParallelCopy job{from, to, from.row_bytes() * from.height < mapped_bytes ? 1 : thread_count.load()};
        const auto run = [](void* /*user_context*/, int task, uint8_t* closure) {
            reinterpret_cast<const ParallelCopy*>(closure)->run(task);
            return 0;
        };
        if (job.tasks == 1) {
            job.run(0);
        } else {
            halide_do_par_for(nullptr, run, 0, job.tasks, reinterpret_cast<uint8_t*>(&job));
        }
    }
};

}  // namespace

Driver& host_driver() {
    static auto& driver = make_lasting<HostDriver>(make_lasting<DeviceInfo>(describe_host()));
    return driver;
}

}  // namespace detail

int host_threads() {
    detail::host_driver();
    return detail::thread_count;
}

void set_host_threads(int count) {
    if (count < 0) {
        detail::fail(ErrorCode::invalid_argument, "set_host_threads", "the count is ", count);
    }
    detail::host_driver();
    // Threads that Halide has already started would keep taking work.
    halide_shutdown_thread_pool();
    detail::use_threads(count);
}

}  // namespace bromide
