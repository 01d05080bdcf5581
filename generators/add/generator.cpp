// definition.h says what this computes. The host adds a vector of samples at a time. A GPU thread adds all
// the 8- or 16-bit samples in a 64-bit word at once.

#include "common/pointwise.h"
#include "common/tuning.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The saturating sums of the `bits`-wide samples in two words. Adding them one by one would take a GPU
/// longer than loading them does. The samples are added without their top bits, so that no carry reaches the
/// next sample, and then those that overflow are filled with ones.
Expr saturating_sums(const Expr& a, const Expr& b, int bits) {
    const Expr tops(UINT64_MAX / ((uint64_t{1} << bits) - 1) << (bits - 1));
    const Expr below_tops = (a & ~tops) + (b & ~tops), either = (a | b) & tops;
    const Expr carries = either & ((a & b) | below_tops);
    return below_tops | either | (carries - (carries >> (bits - 1)));
}

class Add : public VariantGenerator<Add> {
public:
    ImageInput first{"first"};
    ImageInput second{"second"};
    ImageOutput output{"output"};
    PointwiseParams tuning{PointwiseTuning{256, 4}};

    void configure() {
        first.declare(input_type, get_target(), Access::words);
        second.declare(input_type, get_target(), Access::words);
        output.declare(input_type, get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        const Expr a = first.read(output.lead())(x, y), b = second.read(output.lead())(x, y);
        Func total("total");
        if (on_gpu() && a.type().bits() < 32) {
            total(x, y) = saturating_sums(first.loads()(x, y), second.loads()(x, y), a.type().bits());
            schedule_pointwise_gpu(output.write(samples_in(total, a.type(), output.lead(), "totals")),
                                   {total}, tuning.value());
            return;
        }
        total(x, y) = a.type().is_float()    ? strict_float(a + b)
                      : a.type().bits() < 32 ? saturating_add(a, b)
                                             : a + b;
        schedule_pointwise(output.write(total), {first.loads(), second.loads()}, get_target(),
                           tuning.value());
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Add, add)
