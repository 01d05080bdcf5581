#include "histogram/backends.h"

namespace bromide::halide {

using namespace Halide;

Block histogram(const Func& bin_of, const Expr& bins, const Shape& shape, const Target& target,
                const HistogramOptions& options) {
    const HistogramProblem problem{bin_of, bins, shape, options};
    return target.has_gpu_feature() ? gpu_histogram(problem, target) : host_histogram(problem, target);
}

}  // namespace bromide::halide
