#pragma once

// The numbers that a generator and its wrapper must agree on. This is all that generators/ and runtime/
// share, and a change here regenerates every pipeline.

namespace bromide::detail {

/// The most channels that one call of a pipeline takes.
constexpr int max_channels = 4;

/// A GPU moves 8- and 16-bit samples in words of this many bytes.
constexpr int gpu_word_bytes = 8;

/// Per-channel numbers reach a pipeline repeated along a row of this many samples. The channel counts and
/// the vector widths all divide it, so the numbers for a vector of samples are one dense load.
constexpr int phase_count = 48;

/// The length of the rows of the pattern that `fill` repeats: the widest vector, in bytes.
constexpr int fill_pattern_width = 64;

/// On the host, `convert` moves a row in groups of this many pixels.
constexpr int convert_group = 16;

/// The most bins in a histogram of floats.
constexpr int max_float_bins = 65536;

/// The host transposes pixels in squares of up to this side, so a thinner image needs another variant.
constexpr int transpose_square_side = 16;

/// The longest row that each kind of scan along x is given. <bromide/halide/scan.h> describes the kinds.
namespace scan_rows {

constexpr int narrow_pixels = 32;
constexpr int tiny_samples = 180;
constexpr int small_samples = 720;
constexpr int medium_samples_on_gpu = 50'000;
constexpr int medium_samples_on_host = 100'000;  ///< Or any length, if there are rows for every thread.

}  // namespace scan_rows

namespace solver {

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
    float r_dot_r;  ///< This and the next are those of the pass that wrote the row.
    float p_dot_q;
};

/// A pass leaves r.r, p.q, r.q and q.q for each tile of the image. On the host a tile is a row.
constexpr int dot_count = 4;
constexpr int gpu_tile_width = 64;
constexpr int gpu_tile_height = 24;  ///< The most that fits in OpenCL's 32 KiB of shared memory.

}  // namespace solver

}  // namespace bromide::detail
