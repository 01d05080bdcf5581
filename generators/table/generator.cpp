// definition.h says what this computes. A first pass finds the table's values along the edges of bands or
// tiles. A second pass can then fill in each band or tile on its own. host.cpp and gpu.cpp say how,
// and one_pass.cpp how CUDA does both at once.

#include <bromide/halide/table.h>

#include "common/variant_generator.h"
#include "one_pass/helper_calls.h"
#include "table/one_pass.h"

namespace bromide::halide {

using namespace Halide;

/// The mode is "plain" or "squares".
class Table : public VariantGenerator<Table> {
public:
    ImageInput input{"input"};
    ImageInput same_input{"same_input"};  ///< The input once more, which a GPU's first pass loads as words.
    Input<int> threads{"threads"};
    Input<int> cache_bytes{"cache_bytes"};
    Input<int> skew{"skew"};
    ImageOutput output{"output"};
    GeneratorParam<int> tile_width{"tile_width", TableTuning().tile_width};
    GeneratorParam<int> tile_rows{"tile_rows", TableTuning().tile_rows};
    GeneratorParam<int> patch_rows{"patch_rows", TableTuning().patch_rows};
    GeneratorParam<int> carry_lines{"carry_lines", TableTuning().carry_lines};
    GeneratorParam<int> carry_parts{"carry_parts", TableTuning().carry_parts};
    GeneratorParam<int> carry_batch{"carry_batch", TableTuning().carry_batch};
    OnePassParams one_pass;

    void configure() {
        input.declare(input_type, get_target());
        same_input.declare(input_type, get_target(), Access::words);
        output.declare(output_type, get_target());
    }

    void generate() {
        const auto table = [&](const TableOptions& options) {
            return summed_area_table(summands(input.read_inside()), shape_of(input), output_type,
                                     get_target(), options);
        };
        if (!on_gpu()) {
            output.store(table({true, threads}));
            return;
        }
        // One pass gains only in the variants that are compiled for grey or for RGB.
        const bool is_grey_or_rgb = fixed_channels == 1 || fixed_channels == 3;
        if (one_pass.chosen(get_target(), !is_grey_or_rgb || tunes_two_passes())) {
            const Func samples = input.read_inside();
            const Block block = one_pass_table(samples, summands(samples), shape_of(input), output_type, skew,
                                               get_target(), one_pass.value(cache_bytes));
            block.schedule(output.write_skewed(block.result(), skew));
            resolve_addresses(get_pipeline());
            return;
        }
        TableOptions options;
        options.lead = skew;
        options.gpu = {tile_width, tile_rows, patch_rows, carry_lines, carry_parts, carry_batch};
        if (mode.value() == "plain" && input_type.value().bytes() < 4) {
            same_input.read(channels() + skew);
            options.words = same_input.loads();
        }
        const Block block = table(options);
        block.schedule(output.write_skewed(block.result(), skew));
    }

private:
    bool tunes_two_passes() const {
        const TableTuning usual;
        return tile_width != usual.tile_width || tile_rows != usual.tile_rows ||
               patch_rows != usual.patch_rows || carry_lines != usual.carry_lines ||
               carry_parts != usual.carry_parts || carry_batch != usual.carry_batch;
    }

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
