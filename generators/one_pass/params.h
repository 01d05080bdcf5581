#pragma once

#include "common/tuning.h"

namespace bromide::halide {

/// The choices of a one-pass kernel. For the tile and the threads, 0 takes the default for the types.
struct OnePassTuning {
    int width = 0;  ///< Of a tile, in samples.
    int rows = 0;
    int threads = 0;
    Halide::Expr prefetch_bytes;
};

/// The parameters of a generator that has both a one-pass and a two-pass algorithm.
struct OnePassParams {
    Halide::GeneratorParam<int> passes{"passes", 0};
    Halide::GeneratorParam<int> pass_width{"pass_width", 0};
    Halide::GeneratorParam<int> pass_rows{"pass_rows", 0};
    Halide::GeneratorParam<int> pass_threads{"pass_threads", 0};
    Halide::GeneratorParam<int> prefetch_kib{"prefetch_kib", 2048};

    /// One pass needs CUDA. There, `prefers_two` decides for a form that does not set `passes`.
    bool chosen(const Halide::Target& target, bool prefers_two) const {
        const int asked = checked_choice("passes", passes, 0, 2);
        return target.has_feature(Halide::Target::CUDA) && (asked == 1 || (asked == 0 && !prefers_two));
    }

    /// What is fetched ahead must stay in L2 beside what is being written, so it gets at most a quarter.
    OnePassTuning value(const Halide::Expr& cache_bytes) const {
        const int distance = checked_choice("prefetch_kib", prefetch_kib, 0, 1 << 20) * 1024;
        return {pass_width, pass_rows, pass_threads, Halide::min(distance, cache_bytes / 4)};
    }
};

}  // namespace bromide::halide
