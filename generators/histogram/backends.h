#pragma once

#include <bromide/halide/histogram.h>

namespace bromide::halide {

/// The arguments of `histogram`, which both backends take.
struct HistogramProblem {
    Halide::Func bin_of;
    Halide::Expr bins;
    Shape shape;
    HistogramOptions options;

    /// With at most 256 bins there is room for many copies of each.
    bool few_bins() const { return bin_of.type().bits() == 8; }

    Halide::Expr bin(const Halide::Expr& x, const Halide::Expr& y) const {
        return Halide::unsafe_promise_clamped(Halide::cast<int>(bin_of(x, y)), 0, bins - 1);
    }

    Halide::Expr counted(const Halide::Expr& x, const Halide::Expr& y) const {
        return options.counted.defined() ? Halide::Expr(options.counted(x, y)) : Halide::cast<bool>(1);
    }
};

Block host_histogram(const HistogramProblem& problem, const Halide::Target& target);
Block gpu_histogram(const HistogramProblem& problem, const Halide::Target& target);

}  // namespace bromide::halide
