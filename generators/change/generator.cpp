#include "common/colour_generator.h"
#include "common/grid.h"
#include "common/random_bits.h"

// A look in two steps, for what one lookup cannot do: the change that it asks for, as floats in the image's
// own levels, and then the pixels with that change made. A filter may run between the two.

namespace bromide::halide {

using namespace Halide;

namespace {

/// From -0.5 to 0.5, and a function of the pixel's place in the whole image alone.
Expr dither_noise(const Expr& x, const Expr& y, const Expr& seed) {
    // In steps that leave a level plus the noise exact, so that a whole level is never rounded away.
    return (cast<float>(cast<int>(random_bits(x, y, seed) >> 25)) - 63.5F) / 128;
}

/// As in runtime/looks/look.cpp.
Rgb with_luma(const Rgb& colour, const Expr& luma, const Expr& black, const Expr& white, float tiny) {
    const Expr own = luma_of(colour);
    const Expr least = min(colour[0], colour[1], colour[2]), most = max(colour[0], colour[1], colour[2]);
    const Expr room =
        min(1.0F, (luma - black + tiny) / (own - least + tiny), (white - luma + tiny) / (most - own + tiny));
    return each_channel([&](int c) { return luma + (colour[c] - own) * room; });
}

Rgb choose(const Expr& condition, const Rgb& if_true, const Rgb& if_false) {
    return each_channel([&](int c) { return select(condition, if_true[c], if_false[c]); });
}

}  // namespace

/// For integers, `shaped` is a table with a column for each level: three rows of the curves' results, and
/// three of how widely dither spreads them. For floats it is the image with the curves applied.
class LookChange : public ColourGenerator<LookChange> {
public:
    ImageInput input{"input"};
    ImageInput shaped{"shaped"};
    GridInput grid;
    GeneratorInput<bool> only_tone{"only_tone"};
    GeneratorInput<bool> only_colour{"only_colour"};
    GeneratorInput<float> range_min{"range_min"};  ///< For floats: the look's black and white.
    GeneratorInput<float> range_max{"range_max"};
    GeneratorInput<float> strength{"strength"};
    GeneratorInput<int> seed{"seed"};
    GeneratorInput<int> left{"left"};
    GeneratorInput<int> top{"top"};
    PixelOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        shaped.declare(Float(32), get_target());
        output.declare(Float(32), get_target());
    }

    void generate() {
        const Type type = input_type;
        const Expr black = type.is_float() ? Expr(range_min) : Expr(0.0F);
        const Expr white = type.is_float() ? Expr(range_max) : Expr(white_of(type));
        const auto clamped = [&](const Rgb& colour) {
            return each_channel([&](int c) {
                return type.is_float() ? clamp(colour[c], black, white) : clamp_from_zero(colour[c], white);
            });
        };
        const Rgb samples = read(input).colour;
        const Rgb source = each_channel([&](int c) { return as_number(samples[c]); });
        const Rgb curved = after_curves(samples);
        const bool has_grid = mode.value() == "grid";
        const Rgb mapped = has_grid ? grid.look_up(curved) : curved;

        const Rgb before = clamped(source), after = clamped(mapped);
        const Rgb part =
            with_luma(choose(only_tone, before, after), luma_of(choose(only_tone, after, before)), black,
                      white, 1e-6F * white_of(type));
        const Rgb result = choose(only_tone || only_colour, part, type.is_float() ? mapped : after);
        const Rgb change = each_channel([&](int c) { return (result[c] - source[c]) * strength; });

        Func pixel = pixel_of_values(change, 0.0F);
        const LoopLevel level = write(output, pixel);
        if (has_grid) {
            grid.schedule(level, get_target());
        }
        if (fixed_channels > 0) {
            pixel.specialize(!only_tone && !only_colour);
        }
    }

private:
    Rgb after_curves(const Rgb& samples) {
        if (samples[0].type().is_float()) {
            const Rgb colour = read(shaped).colour;
            return each_channel([&](int c) { return finite_or_zero(colour[c]); });
        }
        const Func table = shaped.read_inside();
        const Expr noise = dither_noise(x + left, y + top, seed);
        return each_channel([&](int c) {
            const Expr level = cast<int>(samples[c]);
            return table(level, c) + noise * table(level, c + 3);
        });
    }
};

/// Adds the change, plus noise of `dither` levels, by the share that `mask` gives. A pixel whose colours
/// all equal `nodata` is left alone, and no other integer pixel becomes one. `left` and `top` place the image
/// in the whole picture.
class AddChange : public ColourGenerator<AddChange> {
public:
    ImageInput input{"input"};
    ImageInput change{"change"};
    ImageInput mask{"mask"};
    GeneratorInput<bool> has_mask{"has_mask"};
    GeneratorInput<bool> has_nodata{"has_nodata"};
    GeneratorInput<float> nodata{"nodata"};
    GeneratorInput<float> dither{"dither"};
    GeneratorInput<int> seed{"seed"};
    GeneratorInput<int> left{"left"};
    GeneratorInput<int> top{"top"};
    PixelOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        change.declare(Float(32), get_target());
        mask.declare(UInt(8), get_target());
        output.declare(input_type, get_target());
    }

    void generate() {
        const Type type = input_type;
        const Pixel pixel = read(input);
        const Rgb source = pixel.colour, step = read(change).colour;
        const Expr cover = select(has_mask, samples_of(mask)(x, y), 255);
        const Expr share = select(cover == 255, 1.0F, cover * (1.0F / 255));
        const Expr noise = dither * dither_noise(x + left, y + top, seed);
        Rgb result = each_channel(
            [&](int c) { return as_sample(as_number(source[c]) + share * (step[c] + noise), source[c]); });
        if (!type.is_float()) {
            const Expr beside = cast(type, cast<int>(select(nodata == 0, 1.0F, nodata - 1)));
            result = choose(has_nodata && all_equal(result, nodata), {beside, beside, beside}, result);
        }
        result = choose(has_nodata && all_equal(source, nodata), source, result);
        write(output, pixel_of_values(result, pixel.last_channel));
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::LookChange, look_change)
HALIDE_REGISTER_GENERATOR(bromide::halide::AddChange, add_change)
