#include "common/running_sums.h"
#include "table/backends.h"

namespace bromide::halide {

using namespace Halide;

Block summed_area_table(const Func& input, const Shape& shape, Type sum_type, const Target& target,
                        const TableOptions& options) {
    if (target.has_gpu_feature()) {
        return gpu_table(input, shape, sum_type, options);
    }
    // With a row of zeros above the input and a column of zeros to its left, each sum includes its own pixel.
    const Shifted padded(input, shape, shape.channels, 1);
    const Shape padded_shape{shape.width + 1, shape.height + 1, shape.channels};
    return host_table(padded, padded_shape, sum_type, target, options);
}

}  // namespace bromide::halide
