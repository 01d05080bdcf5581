#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <unordered_map>

#include "devices/driver.h"
#include "devices/driver_owner.h"
#include "devices/programs.h"
#include "lifetime.h"

namespace bromide::detail {

inline std::string nvidia_architecture(int major, int minor) {
    return "sm_" + std::to_string(major * 10 + minor);
}

/// For each thread of a kernel. Without a cap NVIDIA's compilers trade resident threads for registers.
constexpr int nvidia_most_registers = 64;

/// What CUDA and OpenCL share: the counters, a bounded cache of freed allocations, and the refusal to work in
/// the child of a fork. An allocation can be reused without waiting, because all of a driver's work goes
/// through one in-order queue.
class GpuDriver : public Driver {
public:
    explicit GpuDriver(const DeviceInfo& info);

    /// The driver ends when the result and all Images on it have gone.
    static AdoptedDevice hand_over(std::unique_ptr<GpuDriver> driver);

    void* allocate(std::size_t bytes) final;
    void release(void* memory, std::size_t bytes) noexcept final;
    void copy(const RawView& from, const RawView& to) final;
    void sync() final;
    void release_cached_memory() final;
    void set_cache_limit(std::size_t bytes) final;
    DeviceCounters counters() const final;

    /// Unpacks and compiles PTX or OpenCL C at its first use.
    Program& program(const char* source);
    virtual void run(Program& program, const Launch& launch) = 0;

protected:
    /// Throws if work that is queued now might run again after its memory has been given to another Image.
    virtual void require_queue_runs_once() {}

    /// Null when the device has no room.
    virtual void* allocate_from_driver(std::size_t bytes) = 0;
    virtual void free_to_driver(void* memory) noexcept = 0;
    virtual void transfer(const RawView& from, const RawView& to) = 0;
    virtual void wait_for_queue() = 0;
    virtual Program& find_or_compile(const char* source) = 0;
    virtual std::uint64_t compilations() const = 0;

    /// For a rectangle that the driver refuses.
    void transfer_by_rows(const RawView& from, const RawView& to);

    /// For the subclass's destructor.
    void free_all() noexcept;

private:
    struct Allocation {
        void* memory;
        std::size_t bytes;
    };

    /// Takes the mutex, which in the child of a fork may be held for ever. So there it throws.
    std::unique_lock<std::mutex> lock_for(std::string_view op) const;

    void shrink_cache(std::size_t most_bytes) noexcept;
    void end_if_unused(std::unique_lock<std::mutex> lock) noexcept;

    mutable std::mutex mutex_;
    std::list<Allocation> in_use_;
    std::unordered_map<void*, std::list<Allocation>::iterator> position_;
    std::list<Allocation> cached_;  // newest first
    std::size_t cache_limit_;
    std::size_t cached_bytes_ = 0;
    std::size_t held_bytes_ = 0;
    bool dropped_ = false;  // by the holder of its AdoptedDevice
    uint64_t allocations_ = 0;
    std::atomic<uint64_t> uploads_{0};
    std::atomic<uint64_t> downloads_{0};
};

/// Makes an object that calls a GPU's driver as it is destroyed. That is when a plug-in is unloaded, but not
/// in the child of a fork.
template <class T, class... Arguments>
T& make_lasting_on(Backend backend, Arguments&&... arguments) {
    const std::shared_ptr<T> object(new T(std::forward<Arguments>(arguments)...), [backend](const T* made) {
        if (!is_inherited(backend)) {
            delete made;
        }
    });
    keep_until_unload(object);
    return *object;
}

}  // namespace bromide::detail
