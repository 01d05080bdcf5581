// definition.h says what this computes, and transpose.cpp says how.

#include <bromide/halide/transpose.h>

#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// Samples are only moved, so a type here stands just for its size. The wrapper cuts a pixel into equal parts
/// of that size, and passes those as its channels. There may be any number of them.
class Transpose : public VariantGenerator<Transpose> {
public:
    ImageInput input{"input"};
    Input<int> skew{"skew"};
    ImageOutput output{"output"};
    GeneratorParam<int> block_threads{"block_threads", TransposeTuning().block_threads};
    GeneratorParam<int> tile_width{"tile_width", 0};
    GeneratorParam<int> tile_rows{"tile_rows", 0};

    void configure() {
        input.declare(input_type, get_target(), fixed_channels.value() > 0 ? Access::words : Access::samples);
        output.declare(input_type, get_target());
    }

    void generate() {
        if (fixed_channels.value() == 0) {
            const Block block =
                transpose_any(input.read(), max(channel_count, 1), get_target(), {block_threads});
            block.schedule(output.write(block.result()));
            return;
        }
        const bool skewed = on_gpu() && input_type.value().bytes() >= 4;
        const Block block =
            transpose(input.read(), fixed_channels, get_target(),
                      {skewed ? Expr(skew) : output.lead(), {block_threads, tile_width, tile_rows}, true});
        block.schedule(skewed ? output.write_skewed(block.result(), skew) : output.write(block.result()));
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Transpose, transpose)
