#include "common/pointwise.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

class Add : public VariantGenerator<Add> {
public:
    ImageInput first{"first"};
    ImageInput second{"second"};
    ImageOutput output{"output"};

    void configure() {
        first.declare(input_type, get_target(), Access::words);
        second.declare(input_type, get_target(), Access::words);
        output.declare(input_type, get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        const Expr a = first.read(output.lead())(x, y), b = second.read(output.lead())(x, y);
        Func total("total");
        total(x, y) = a.type().is_float()    ? strict_float(a + b)
                      : a.type().bits() < 32 ? saturating_add(a, b)
                                             : a + b;
        schedule_pointwise(output.write(total), {first.loads(), second.loads()}, get_target());
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Add, add)
