#include <bromide/halide/transpose.h>

#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The types only give a size, and the channels are a pixel's parts of that size: any number of them.
class Transpose : public VariantGenerator<Transpose> {
public:
    ImageInput input{"input"};
    ImageOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target(), fixed_channels.value() > 0 ? Access::words : Access::samples);
        output.declare(input_type, get_target());
    }

    void generate() {
        const Block block = fixed_channels.value() > 0
                                ? transpose(input.read(), fixed_channels, get_target(), {output.lead()})
                                : transpose_any(input.read(), max(channel_count, 1), get_target());
        block.schedule(output.write(block.result()));
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Transpose, transpose)
