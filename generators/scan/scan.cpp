#include "common/running_sums.h"
#include "scan/backends.h"

namespace bromide::halide {

using namespace Halide;

// An exclusive scan is the inclusive scan of the input moved along by one pixel.

Block scan_x(const Func& input, const Shape& shape, const Target& target, RowLength length,
             const ScanOptions& options) {
    const Func values = Shifted(input, shape, select(options.exclusive, shape.channels, 0), 0).anywhere;
    return target.has_gpu_feature() ? gpu_scan_x(values, shape, target, length, options.gpu)
                                    : host_scan_x(values, shape, target, length, options);
}

Block scan_y(const Func& input, const Shape& shape, const Target& target, const ScanOptions& options) {
    const Func values = Shifted(input, shape, 0, select(options.exclusive, 1, 0)).anywhere;
    return target.has_gpu_feature() ? gpu_scan_y(values, shape, options.gpu)
                                    : host_scan_y(values, shape, target, options.stored_in_full);
}

}  // namespace bromide::halide
