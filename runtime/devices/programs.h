#pragma once

#include <HalideRuntime.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace bromide::detail {

/// One kernel launch, as a pipeline asks for it.
struct Launch {
    const char* kernel;
    std::array<int, 3> blocks;
    std::array<int, 3> threads;
    int shared_bytes;
    const std::size_t* sizes;  ///< Of each argument, and then 0.
    void* const* values;
    const int8_t* is_buffer;

    int group_size() const { return threads[0] * threads[1] * threads[2]; }

    /// The address of what the kernel takes as argument `i`.
    void* argument(int i) const {
        return is_buffer[i] != 0 ? &static_cast<halide_buffer_t*>(values[i])->device : values[i];
    }
};

/// One pipeline's kernels, compiled for one context.
class Program {
public:
    Program() = default;
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    virtual ~Program() = default;

    /// `queue` is a CUstream or a cl_command_queue of that context.
    virtual void launch(const Launch& launch, void* queue) = 0;
};

/// Values that are made on first use, by the address of a constant in a pipeline. Making one holds up only
/// the threads that want the same one, and after a failure the next call tries again.
template <class Value>
class OnDemand {
public:
    template <class Make>
    Value& get(const char* key, const Make& make) {
        std::unique_lock lock(mutex_);
        Entry& entry = entries_[key];
        if (!entry.ready) {
            lock.unlock();
            const std::lock_guard making(entry.mutex);
            if (!entry.ready) {
                entry.value = make();
                entry.ready = true;
                ++made_;
            }
        }
        return entry.value;
    }

    std::uint64_t made() const { return made_; }

private:
    struct Entry {
        std::mutex mutex;
        std::atomic<bool> ready{false};
        Value value{};
    };

    std::mutex mutex_;
    std::unordered_map<const char*, Entry> entries_;
    std::atomic<std::uint64_t> made_{0};
};

/// By their source text.
using Programs = OnDemand<std::unique_ptr<Program>>;

}  // namespace bromide::detail
