#include "common/phases.h"
#include "common/tuning.h"
#include "common/variant_generator.h"
#include "transfer/forms.h"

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
        const Block block = apply_to(input.read(output.lead()));
        block.schedule(output.write(block.result()), {input.loads()});
    }

private:
    Block apply_to(const Func& samples) {
        const Func rows = table.read_inside();
        if (samples.type().is_float()) {
            const Curves curves{rows, table.row_samples(), per_sample(rows, max_channels),
                                per_sample(rows, max_channels + 1), per_sample(rows, max_channels + 2)};
            return transfer(samples, curves, channels(), get_target(), tuning.value());
        }
        return on_gpu() && samples.type().bits() == 8
                   ? byte_lookup(wide_levels(), rows, shape_of(input), get_target(), tuning.value())
                   : lookup(samples, rows, shape_of(input), get_target(), tuning.value());
    }

    /// Straight from the words. By way of vectors of bytes, the lookups take half as many instructions again.
    Func wide_levels() {
        const Var x("x"), y("y");
        const Expr at = x + output.lead();
        const Expr level = cast<uint32_t>(input.loads()(at / 8, y) >> cast<uint32_t>(at % 8 * 8)) & 255;
        Func levels("levels");
        levels(x, y) = unsafe_promise_clamped(cast<int>(level), 0, 255);
        return levels;
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Transfer, transfer)
