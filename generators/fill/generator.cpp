// definition.h says what this computes. An element may be a struct of any size, so the wrapper repeats its
// bytes in a small pattern, and this copies whole vectors of the pattern.

#include "common/pointwise.h"
#include "common/tuning.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// Repeats a pattern along every row. The pattern's rows are as long as the widest vector.
class Fill : public VariantGenerator<Fill> {
public:
    ImageInput pattern{"pattern"};
    ImageOutput output{"output"};
    PointwiseParams tuning;

    void configure() {
        pattern.declare(input_type, get_target(), Access::words);
        output.declare(input_type, get_target());
    }

    void generate() {
        constexpr int width = detail::fill_pattern_width;
        const Var x("x"), y("y");
        const Func samples = pattern.read();
        const Expr position = x + output.lead();

        Func filled("filled");
        filled(x, y) = samples(position % width, position / width % pattern.height());
        schedule_pointwise(output.write(filled), {}, get_target(), tuning.value());
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Fill, fill)
