#include "devices/gpu_driver.h"

#include <algorithm>

#include "checks.h"

namespace bromide::detail {

void* GpuDriver::allocate(std::size_t bytes) {
    // Pipelines read whole words, so a block ends on one.
    bytes = (bytes + 15) / 16 * 16;
    const std::lock_guard lock(mutex_);
    auto best = cached_.end();
    for (auto block = cached_.begin(); block != cached_.end(); ++block) {
        const bool fits = block->bytes >= bytes && block->bytes <= bytes + bytes / 8;
        if (fits && (best == cached_.end() || block->bytes < best->bytes)) {
            best = block;
        }
    }
    if (best != cached_.end()) {
        cached_bytes_ -= best->bytes;
        in_use_.splice(in_use_.begin(), cached_, best);
        return best->memory;
    }

    void* memory = allocate_block(bytes);
    if (memory == nullptr) {
        shrink_cache(0, 0);
        memory = allocate_block(bytes);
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
    const std::lock_guard lock(mutex_);
    const auto block = position_.find(memory)->second;
    cached_bytes_ += block->bytes;
    cached_.splice(cached_.begin(), in_use_, block);
    shrink_cache(std::min(info().memory_bytes / 8, std::size_t{4} << 30), 64);
}

void GpuDriver::shrink_cache(std::size_t most_bytes, std::size_t most_blocks) noexcept {
    while (cached_bytes_ > most_bytes || cached_.size() > most_blocks) {
        const Block oldest = cached_.back();
        cached_.pop_back();
        position_.erase(oldest.memory);
        cached_bytes_ -= oldest.bytes;
        held_bytes_ -= oldest.bytes;
        free_block(oldest.memory);
    }
}

void GpuDriver::release_cached_memory() {
    const std::lock_guard lock(mutex_);
    shrink_cache(0, 0);
}

void GpuDriver::copy(const RawView& from, const RawView& to) {
    transfer(from, to);
    uploads_ += from.device.backend() == Backend::host ? 1 : 0;
    downloads_ += to.device.backend() == Backend::host ? 1 : 0;
}

DeviceCounters GpuDriver::counters() const {
    const std::lock_guard lock(mutex_);
    return {uploads_, downloads_, allocations_, held_bytes_};
}

}  // namespace bromide::detail
