#include <bromide/halide/table.h>

#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The mode is "plain" or "squares".
class Table : public VariantGenerator<Table> {
public:
    GeneratorParam<int> tile_width{"tile_width", TableOptions().tile_width};
    GeneratorParam<int> tile_height{"tile_height", TableOptions().tile_height};
    ImageInput input{"input"};
    ImageOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target(), Access::words);
        output.declare(output_type, get_target());
    }

    void generate() {
        Func samples = input.read_inside(channels());
        if (mode.value() == "squares") {
            const Var x("x"), y("y");
            const Type type = samples.type(), sum = output_type;
            const Expr wide = cast(type.bits() < sum.bits() ? type.widen() : type, samples(x, y));
            samples = Func("squares");
            samples(x, y) = wide * wide;
        }
        output.store(summed_area_table(samples, shape_of(input), output_type, get_target(),
                                       {tile_width, tile_height, !on_gpu()}));
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Table, summed_area_table)
