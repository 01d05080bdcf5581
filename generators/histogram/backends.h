#pragma once

#include <bromide/halide/histogram.h>

namespace bromide::halide {

/// The arguments of `histogram`, which both backends take.
struct HistogramProblem {
    Halide::Func bin_of;
    Halide::Expr bins;
    Shape shape;
    HistogramOptions options;

    /// On a GPU the image may be a stack of frames of equal height, which are counted apart: the result has
    /// the rows of one frame's channels after another's, and `options.tasks` is for each frame. `bin_of` and
    /// `options.counted` may then take the frame as a third argument.
    Halide::Expr frames = 1;

    /// With at most 256 bins there is room for many copies of each.
    bool few_bins() const { return bin_of.type().bits() == 8; }

    Halide::Expr bin(const Halide::Expr& x, const Halide::Expr& y, const Halide::Expr& frame = 0) const {
        return Halide::unsafe_promise_clamped(Halide::cast<int>(at(bin_of, x, y, frame)), 0, bins - 1);
    }

    Halide::Expr counted(const Halide::Expr& x, const Halide::Expr& y, const Halide::Expr& frame = 0) const {
        return options.counted.defined() ? at(options.counted, x, y, frame) : Halide::cast<bool>(1);
    }

    static Halide::Expr at(const Halide::Func& image, const Halide::Expr& x, const Halide::Expr& y,
                           const Halide::Expr& frame) {
        return image.dimensions() == 3 ? image(x, y, frame) : image(x, y);
    }
};

Block host_histogram(const HistogramProblem& problem, const Halide::Target& target);
Block gpu_histogram(const HistogramProblem& problem, const Halide::Target& target);

/// For 16-bit levels on a GPU. It is several times as fast as `gpu_histogram`, but its stages are right only
/// under its own schedule, so it is not among the public blocks.
Block packed_histogram(const HistogramProblem& problem, const Halide::Target& target);

}  // namespace bromide::halide
