#pragma once

// What the solver's pipelines and their caller agree on.

namespace bromide::detail::solver {

/// The row of floats that one pass leaves for the next, which computes
///
///     v += advance p;   r = p - last_beta last_p - alpha q;   p = r + beta p;   q = (identity I + K) p
///
/// The residual r is recovered from two directions, so it is never stored.
struct Scalars {
    float advance;
    float alpha;
    float beta;
    float last_beta;
    float identity;
    float r_dot_r;  ///< Of the pass that left them.
    float p_dot_q;
};

/// A pass leaves r.r, p.q, r.q and q.q for each tile of the image. On the host a tile is a row.
constexpr int dot_count = 4;
constexpr int gpu_tile_width = 64;
constexpr int gpu_tile_height = 24;  ///< The most that fits in OpenCL's 32 KiB of shared memory.

}  // namespace bromide::detail::solver
