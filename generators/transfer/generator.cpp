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
        if (get_target().has_feature(Target::AVX512_Cannonlake)) {
            output.store(permuted_lookup());
            return;
        }
        const Block block = apply_to(input.read(output.lead()));
        block.schedule(output.write(block.result()), {input.loads()});
    }

private:
    /// Halide has no byte permute, so runtime/helpers/lookup_bytes.cpp does each task's rows.
    Block permuted_lookup() {
        const Var x("x"), y("y"), task("task");
        Func result("looked_up");
        result.define_extern("bromide_lookup_bytes", {input.for_helper(), table.for_helper(), channels()},
                             UInt(8), {x, y}, NameMangling::C);
        return {result, {}, [=](const Consumer&, const std::vector<Func>&) mutable {
                    result.split(y, task, y, 16, TailStrategy::GuardWithIf).parallel(task);
                }};
    }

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
