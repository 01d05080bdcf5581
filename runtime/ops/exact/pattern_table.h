#pragma once

#include <algorithm>
#include <vector>

#include "devices/parallel_loop.h"
#include "ops/exact/value_counts.h"

// The host's tools for samples whose values are too many to give each possible one a place. Halide has no
// hash table, so these loops are C++.

namespace bromide::detail {

/// A hash table from a sample's bits to a number that is not 0.
template <class Bits>
class PatternTable {
public:
    struct Slot {
        Bits pattern;
        uint32_t number;  ///< 0 in an empty slot.
    };

    /// With room for `count` patterns. A small table is kept sparse, since each collision costs the processor
    /// a wrong guess, unless it serves too few `lookups` to repay that. A large one must rather fit its
    /// cache.
    PatternTable(std::size_t count, std::size_t lookups) {
        const std::size_t wanted =
            std::max(std::min({32 * count, lookups, std::size_t{16384}}), 4 * count / 3 + 2);
        while ((std::size_t{1} << bits_) < wanted) {
            ++bits_;
        }
        slots_.resize(std::size_t{1} << bits_);
    }

    /// What `find` needs, in a form that a loop can keep in registers.
    struct Finder {
        Slot* slots;
        int shift;
        std::size_t last;
        int cleared_bits;

        /// Eight neighbouring values get neighbouring slots, so common values share lines of the cache.
        std::size_t first_choice(Bits sample) const {
            const uint64_t key = uint64_t{sample} >> cleared_bits;
            return (((key >> 3) * 0x9e3779b97f4a7c15 >> shift) + key) & last;
        }

        /// The slot that has the pattern, or else the empty one where it belongs.
        Slot& find(Bits pattern) const {
            std::size_t at = first_choice(pattern);
            while (slots[at].pattern != pattern && slots[at].number != 0) {
                at = (at + 9) & last;
            }
            return slots[at];
        }
    };

    Finder finder(int cleared_bits) { return {slots_.data(), 64 - bits_, slots_.size() - 1, cleared_bits}; }
    const std::vector<Slot>& slots() const { return slots_; }

private:
    int bits_ = 4;
    std::vector<Slot> slots_;
};

/// Calls `visit` with a zero of the unsigned type that has this many bytes.
template <class Visit>
auto with_bits(std::size_t bytes, const Visit& visit) {
    return bytes == 1   ? visit(uint8_t{})
           : bytes == 2 ? visit(uint16_t{})
           : bytes == 4 ? visit(uint32_t{})
                        : visit(uint64_t{});
}

/// Shares a host image among threads, in runs of pixels that fit the fastest cache.
class Runs {
public:
    explicit Runs(const RawView& image) : width_(image.width), pixels_(int64_t{image.width} * image.height) {}

    std::size_t pixels() const { return pixels_; }
    int tasks() const { return static_cast<int>(std::clamp<int64_t>(pixels_ >> 17, 1, host_threads())); }

    /// Calls `visit(x, y, length)` for each run of one task.
    template <class Visit>
    void for_each(int task, const Visit& visit) const {
        const int64_t end = pixels_ * (task + 1) / tasks();
        for (int64_t at = pixels_ * task / tasks(); at < end;) {
            const auto x = static_cast<int>(at % width_);
            const auto length = static_cast<int>(std::min<int64_t>({2048, width_ - x, end - at}));
            visit(x, static_cast<int>(at / width_), length);
            at += length;
        }
    }

private:
    int width_;
    int64_t pixels_;
};

}  // namespace bromide::detail
