#include <bromide/halide/table.h>

#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The mode is "plain" or "squares".
class Table : public VariantGenerator<Table> {
public:
    ImageInput input{"input"};
    Input<int> threads{"threads"};
    ImageOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        output.declare(output_type, get_target());
    }

    void generate() {
        output.store(summed_area_table(summands(input.read_inside()), shape_of(input), output_type,
                                       get_target(), {!on_gpu(), threads}));
    }

private:
    Func summands(const Func& samples) const {
        if (mode.value() != "squares") {
            return samples;
        }
        const Var x("x"), y("y");
        const Type type = samples.type(), sum = output_type;
        const Expr wide = cast(type.bits() < sum.bits() ? type.widen() : type, samples(x, y));
        Func squares("squares");
        squares(x, y) = wide * wide;
        return squares;
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Table, summed_area_table)
