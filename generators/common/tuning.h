#pragma once

#include <bromide/halide/block.h>

#include <optional>

#include "common/samples.h"

// A schedule's choices come from profiles, which people edit, so each is checked by name.

namespace bromide::halide {

constexpr int warp_threads = 32;

/// The most that a GPU block can have. A device may allow less.
constexpr int most_block_threads = 1024;
constexpr int most_shared_bytes = 48 * 1024;

inline int checked_choice(const char* name, int value, int least, int most, int step = 1) {
    _halide_user_assert(value >= least && value <= most)
        << name << " must be " << least << " to " << most << ", not " << value;
    _halide_user_assert(value % step == 0) << name << " must be a multiple of " << step << ", not " << value;
    return value;
}

inline int chosen_or(int choice, int fallback) {
    return choice != 0 ? choice : fallback;
}

/// Halide's public interface has no way to ask whether an Expr is a constant.
inline std::optional<int64_t> constant_of(const Halide::Expr& value) {
    return Halide::Internal::as_const_int(value);
}

inline bool is_fixed(const Halide::Expr& channels) {
    return constant_of(channels).has_value();
}

/// The fewest samples that are whole pixels, whatever value `channels` takes.
inline int period_of(const Halide::Expr& channels) {
    return static_cast<int>(constant_of(channels).value_or(channel_period));
}

inline void require_shared_bytes(const char* choices, int bytes) {
    _halide_user_assert(bytes <= most_shared_bytes)
        << choices << " need " << bytes << " bytes of shared memory, and the most is " << most_shared_bytes;
}

/// A generator's parameter for the size of a GPU block.
class BlockThreads : public Halide::GeneratorParam<int> {
public:
    explicit BlockThreads(int usual = 256) : GeneratorParam("block_threads", usual) {}

    int checked(int step = 32, int most = most_block_threads) const {
        return checked_choice("block_threads", value(), step, most, step);
    }
};

/// A generator's parameters for schedule_pointwise_gpu.
struct PointwiseParams {
    explicit PointwiseParams(const PointwiseTuning& defaults = {})
        : block_threads("block_threads", defaults.block_threads),
          thread_rows("thread_rows", defaults.thread_rows) {}

    Halide::GeneratorParam<int> block_threads;
    Halide::GeneratorParam<int> thread_rows;
    Halide::GeneratorParam<int> thread_samples{"thread_samples", 0};

    PointwiseTuning value() const { return {block_threads, thread_rows, thread_samples}; }
};

}  // namespace bromide::halide
