#include "common/colour_generator.h"

// Images for `histogram` to count, from which the joint distribution of a picture's channels follows.

namespace bromide::halide {

using namespace Halide;

/// 255 for the pixels that are in `mask`, visible, finite and not `nodata`; 0 for the rest. With `weighs`,
/// the mask's own value takes the place of 255.
class MeasuredPixels : public ColourGenerator<MeasuredPixels> {
public:
    ImageInput input{"input"};
    ImageInput mask{"mask"};
    GeneratorInput<bool> has_mask{"has_mask"};
    GeneratorInput<bool> weighs{"weighs"};
    GeneratorInput<bool> last_is_alpha{"last_is_alpha"};
    GeneratorInput<bool> has_nodata{"has_nodata"};
    GeneratorInput<float> nodata{"nodata"};
    PixelOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        mask.declare(UInt(8), get_target());
        output.declare(UInt(8), get_target());
    }

    void generate() {
        const auto [colour, alpha] = read(input);
        const Expr cover = select(has_mask, samples_of(mask)(x, y), 255);
        Expr measured = cover != 0 && !(has_nodata && all_equal(colour, nodata));
        Expr visible = alpha > 0;
        if (alpha.type().is_float()) {
            for (const Expr& sample : colour) {
                measured = measured && is_finite_by_bits(sample);
            }
            visible = visible && is_finite_by_bits(alpha);
        }
        Func pixel("pixel");
        pixel(x, y) = select(measured && (!last_is_alpha || visible), select(weighs, cover, 255), 0);
        write(output, pixel, 1);
    }
};

/// The number of each colour's cell: the sum of what `parts`, with a row for each channel, has for its
/// levels.
class ColourCells : public ColourGenerator<ColourCells> {
public:
    ImageInput input{"input"};
    ImageInput parts{"parts"};
    PixelOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        parts.declare(UInt(16), get_target());
        output.declare(UInt(16), get_target());
    }

    void generate() {
        const Rgb colour = read(input).colour;
        const Func table = parts.read_inside();
        const auto [r, g, b] = each_channel([&](int c) { return Expr(table(cast<int>(colour[c]), c)); });
        Func pixel("pixel");
        pixel(x, y) = r + g + b;
        write(output, pixel, 1);
    }
};

/// Each channel minus the next, plus its `offset`, halved `shift` times. A covariance follows from the
/// variances of two channels and of their difference.
class ChannelDifferences : public ColourGenerator<ChannelDifferences> {
public:
    ImageInput input{"input"};
    GeneratorInput<int> shift{"shift"};
    GeneratorInput<int[3]> offset{"offset"};
    PixelOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        output.declare(UInt(16), get_target());
    }

    void generate() {
        const Rgb colour = read(input).colour;
        const auto [r, g, b] = each_channel([&](int c) {
            return cast<uint16_t>((offset[c] + colour[c] - colour[(c + 1) % 3]) >> cast<uint32_t>(shift));
        });
        Func pixel("pixel");
        pixel(x, y) = {r, g, b};
        write(output, pixel, 3);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::MeasuredPixels, measured_pixels)
HALIDE_REGISTER_GENERATOR(bromide::halide::ColourCells, colour_cells)
HALIDE_REGISTER_GENERATOR(bromide::halide::ChannelDifferences, channel_differences)
