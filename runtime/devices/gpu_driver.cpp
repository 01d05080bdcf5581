#include "devices/gpu_driver.h"

#include <algorithm>

#include "checks.h"

namespace bromide::detail {

namespace {

constexpr std::size_t most_cached_allocations = 64;

}  // namespace

GpuDriver::GpuDriver(const DeviceInfo& info)
    : Driver(info), cache_limit_(std::min(info.memory_bytes / 8, std::size_t{4} << 30)) {}

AdoptedDevice GpuDriver::hand_over(std::unique_ptr<GpuDriver> driver) {
    const auto drop = [](const Device* device) {
        auto& gpu = static_cast<GpuDriver&>(of(*device));
        delete device;
        if (is_inherited(gpu.info().backend)) {
            return;
        }
        std::unique_lock lock(gpu.mutex_);
        gpu.dropped_ = true;
        gpu.end_if_unused(std::move(lock));
    };
    return {new Device(driver.release()->device()), drop};
}

std::unique_lock<std::mutex> GpuDriver::lock_for(std::string_view op) const {
    require_not_inherited(op, info().backend);
    return std::unique_lock(mutex_);
}

void GpuDriver::end_if_unused(std::unique_lock<std::mutex> lock) noexcept {
    if (dropped_ && in_use_.empty() && !process_is_ending()) {
        lock.unlock();
        delete this;
    }
}

void* GpuDriver::allocate(std::size_t bytes) {
    // Pipelines read whole words, so an allocation ends on one.
    bytes = (std::max<std::size_t>(bytes, 1) + 15) / 16 * 16;
    const auto lock = lock_for("allocate");
    require_queue_runs_once();
    auto best = cached_.end();
    for (auto allocation = cached_.begin(); allocation != cached_.end(); ++allocation) {
        const bool fits = allocation->bytes >= bytes && allocation->bytes <= bytes + bytes / 8;
        if (fits && (best == cached_.end() || allocation->bytes < best->bytes)) {
            best = allocation;
        }
    }
    if (best != cached_.end()) {
        cached_bytes_ -= best->bytes;
        in_use_.splice(in_use_.begin(), cached_, best);
        return best->memory;
    }

    void* memory = allocate_from_driver(bytes);
    if (memory == nullptr) {
        shrink_cache(0);
        // OpenCL frees a buffer only once the queued work on it is done.
        sync();
        memory = allocate_from_driver(bytes);
    }
    if (memory == nullptr) {
        fail(ErrorCode::out_of_memory, "allocate", info().id(), " has no room for ", bytes, " bytes");
    }
    ++allocations_;
    held_bytes_ += bytes;
    position_[memory] = in_use_.insert(in_use_.begin(), {memory, bytes});
    return memory;
}

void GpuDriver::release(void* memory, std::size_t /*bytes*/) noexcept {
    if (is_inherited(info().backend)) {
        return;
    }
    std::unique_lock lock(mutex_);
    const auto allocation = position_.find(memory)->second;
    cached_bytes_ += allocation->bytes;
    cached_.splice(cached_.begin(), in_use_, allocation);
    if (allocation->bytes > cache_limit_) {
        // It cannot stay, and should not push the others out first.
        cached_.splice(cached_.end(), cached_, allocation);
    }
    shrink_cache(cache_limit_);
    end_if_unused(std::move(lock));
}

void GpuDriver::shrink_cache(std::size_t most_bytes) noexcept {
    while ((cached_bytes_ > most_bytes || cached_.size() > most_cached_allocations) && !process_is_ending()) {
        const Allocation oldest = cached_.back();
        cached_.pop_back();
        position_.erase(oldest.memory);
        cached_bytes_ -= oldest.bytes;
        held_bytes_ -= oldest.bytes;
        free_to_driver(oldest.memory);
    }
}

void GpuDriver::release_cached_memory() {
    const auto lock = lock_for("release_cached_memory");
    shrink_cache(0);
}

void GpuDriver::set_cache_limit(std::size_t bytes) {
    const auto lock = lock_for("set_cache_limit");
    cache_limit_ = bytes;
    shrink_cache(bytes);
}

void GpuDriver::free_all() noexcept {
    for (const auto& [memory, allocation] : position_) {
        free_to_driver(memory);
    }
}

void GpuDriver::sync() {
    require_not_inherited("sync", info().backend);
    wait_for_queue();
}

Program& GpuDriver::program(const char* source) {
    require_not_inherited("a kernel", info().backend);
    return find_or_compile(source);
}

void GpuDriver::copy(const RawView& from, const RawView& to) {
    require_not_inherited("copy", info().backend);
    transfer(from, to);
    uploads_ += from.device.backend() == Backend::host ? 1 : 0;
    downloads_ += to.device.backend() == Backend::host ? 1 : 0;
}

void GpuDriver::transfer_by_rows(const RawView& from, const RawView& to) {
    for (int y = 0; y < from.height; ++y) {
        const Box row{0, y, from.width, 1};
        transfer(from.region(row), to.region(row));
    }
}

DeviceCounters GpuDriver::counters() const {
    const auto lock = lock_for("counters");
    return {uploads_, downloads_, allocations_, held_bytes_, compilations()};
}

}  // namespace bromide::detail
