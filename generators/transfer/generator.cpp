#include "common/tuning.h"
#include "common/variant_generator.h"
#include "transfer/curve_table.h"
#include "transfer/forms.h"

namespace bromide::halide {

using namespace Halide;

/// The table has a row for each of four channels; for floats, see `curves_in`.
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
        const Block block = apply_to(input.read(output.lead()));
        block.schedule(output.write(block.result()), {input.loads()});
    }

private:
    Block apply_to(const Func& samples) {
        if (samples.type().is_float()) {
            return transfer(samples, curves_in(table), channels(), get_target(), tuning.value());
        }
        const Func rows = table.read_inside();
        return on_gpu() && samples.type().bits() == 8
                   ? byte_lookup(wide_levels(input.loads(), output.lead()), rows, shape_of(input),
                                 get_target(), tuning.value())
                   : lookup(samples, rows, shape_of(input), get_target(), tuning.value());
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Transfer, transfer)
