#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <unordered_map>

#include "devices/driver.h"

namespace bromide::detail {

inline std::string nvidia_architecture(int major, int minor) {
    return "sm_" + std::to_string(major * 10 + minor);
}

/// What CUDA and OpenCL share: the counters, and a bounded cache of freed blocks. A block can be reused
/// without waiting, because all of a device's work goes through one in-order queue.
class GpuDriver : public Driver {
public:
    using Driver::Driver;

    void* allocate(std::size_t bytes) final;
    void release(void* memory, std::size_t bytes) noexcept final;
    void copy(const RawView& from, const RawView& to) final;
    void release_cached_memory() final;
    DeviceCounters counters() const final;

    /// What Halide's runtime asks for: a CUcontext, or a cl_context and its queue.
    virtual void* context() const = 0;
    virtual void* queue() const { return nullptr; }
    virtual const char* build_options() const { return ""; }

protected:
    /// Null when the device has no room.
    virtual void* allocate_block(std::size_t bytes) = 0;
    virtual void free_block(void* memory) noexcept = 0;
    virtual void transfer(const RawView& from, const RawView& to) = 0;

private:
    struct Block {
        void* memory;
        std::size_t bytes;
    };

    void shrink_cache(std::size_t most_bytes, std::size_t most_blocks) noexcept;

    mutable std::mutex mutex_;
    std::list<Block> in_use_;
    std::unordered_map<void*, std::list<Block>::iterator> position_;
    std::list<Block> cached_;  // newest first
    std::size_t cached_bytes_ = 0;
    std::size_t held_bytes_ = 0;
    uint64_t allocations_ = 0;
    std::atomic<uint64_t> uploads_{0};
    std::atomic<uint64_t> downloads_{0};
};

}  // namespace bromide::detail
