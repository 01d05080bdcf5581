#include <bromide/halide/transfer.h>

#include "common/phases.h"
#include "common/tuning.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The table has a row for each of four channels. For floats, three rows follow with the curves' last
/// index, source_min and scale.
class Transfer : public VariantGenerator<Transfer> {
public:
    ImageInput input{"input"};
    ImageInput table{"table"};
    ImageOutput output{"output"};
    PointwiseParams tuning;

    void configure() {
        input.declare(input_type, get_target(), Access::words);
        table.declare(input_type, get_target());
        output.declare(input_type, get_target());
    }

    void generate() {
        const Func samples = input.read(output.lead());
        const Func rows = table.read_inside();
        const Curves curves{rows, table.row_samples(), per_sample(rows, max_channels),
                            per_sample(rows, max_channels + 1), per_sample(rows, max_channels + 2)};
        const Block block = samples.type().is_float()
                                ? transfer(samples, curves, channels(), get_target(), tuning.value())
                                : lookup(samples, rows, shape_of(input), get_target(), tuning.value());
        block.schedule(output.write(block.result()), {input.loads()});
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Transfer, transfer)
