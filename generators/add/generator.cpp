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
                      : a.type().bits() < 32 ? saturated(a, b)
                                             : a + b;
        schedule_pointwise(output.write(total), {first.loads(), second.loads()}, get_target());
    }

private:
    /// On a GPU, widening takes fewer instructions than Halide's saturating add.
    Expr saturated(const Expr& a, const Expr& b) const {
        const Expr wide = cast<int>(a) + cast<int>(b);
        return on_gpu() ? cast(a.type(), wide | (0 - (wide >> a.type().bits()))) : saturating_add(a, b);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Add, add)
