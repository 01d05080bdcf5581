// definition.h has the steps for one pixel. Only the two sample types are compiled in, and all the rest is
// run-time arguments.

#include "common/rgb.h"
#include "common/tuning.h"
#include "common/variant_generator.h"
#include "convert/sample_values.h"
#include "convert/strided_pixels.h"

namespace bromide::halide {

using namespace Halide;

class Convert : public VariantGenerator<Convert> {
public:
    Area area;
    StridedInput input{"input"};
    GeneratorInput<int[4]> input_slot{"input_slot"};  ///< Of red, green, blue and alpha, or -1 for no alpha.
    GeneratorInput<int[4]> output_role{
        "output_role"};  ///< Of each slot: 0 to 2 for the colours, 3 for alpha.
    GeneratorInput<bool> unpremultiplies{"unpremultiplies"};
    GeneratorInput<bool> premultiplies{"premultiplies"};
    GeneratorInput<bool> takes_luma{"takes_luma"};
    GeneratorInput<int> encoding_step{"encoding_step"};  ///< 1 encodes light as sRGB, and -1 decodes it.
    GeneratorInput<float> shift{"shift"};                ///< Colours become (colour - shift) x gain.
    GeneratorInput<float> gain{"gain"};

    /// On the way to a look, a pixel whose colours all equal `nodata` becomes NaN, which looks leave alone.
    /// On the way back, a result that would equal it becomes `beside_nodata`.
    GeneratorInput<bool> has_nodata{"has_nodata"};
    GeneratorInput<float> nodata{"nodata"};
    GeneratorInput<float> beside_nodata{"beside_nodata"};

    /// On the way back from a look, what the look left alone is taken from `original`, which has the output's
    /// format. A round trip through other units might not give the very same bits.
    GeneratorInput<bool> restores{"restores"};
    StridedInput original{"original"};
    GeneratorInput<bool> has_mask{"has_mask"};
    ImageInput mask{"mask"};

    StridedOutput output{"output"};
    BlockThreads block_threads{128};

    void configure() {
        input.declare(input_type);
        original.declare(output_type);
        mask.declare(UInt(8), get_target());
        output.declare(output_type);
    }

    void generate() {
        const Slots stored = input.read(x, y, area, get_target());
        const auto level = [&](int role) {
            return level_of(mux(input_slot[role], {stored[0], stored[1], stored[2], stored[3]}), input_type);
        };
        const Rgb levels = each_channel(level);
        const Expr alpha = select(input_slot[3] < 0, 1.0F, in_units(level(3)));
        const Rgb colour =
            mark_nodata(converted(each_channel([&](int c) { return in_units(levels[c]); }), alpha), levels);

        Slots results{as_output(colour[0]), as_output(colour[1]), as_output(colour[2]), as_output(alpha)};
        Slots in_order;
        if (comes_from_a_look()) {
            avoid_nodata(results);
        }
        for (int slot = 0; slot < max_channels; ++slot) {
            in_order[slot] = mux(output_role[slot], {results[0], results[1], results[2], results[3]});
        }
        if (comes_from_a_look()) {
            restore(in_order, levels, alpha);
        }
        pixel(x, y) = Tuple(in_order[0], in_order[1], in_order[2], in_order[3]);

        on_gpu() ? output.write_on_gpu(pixel, area, block_threads.checked())
                 : schedule_host(output.write_on_host(pixel, area));
    }

private:
    bool has_float_input() const { return input_type.value().is_float(); }
    bool has_float_output() const { return output_type.value().is_float(); }

    /// Looks work on floats, or on integers of the picture's own type.
    bool comes_from_a_look() const {
        return input_type.value() == Float(32) || input_type.value() == output_type.value();
    }

    Expr in_units(const Expr& level) const {
        const float white = white_level(input_type);
        if (has_float_input()) {
            return level;
        }
        if (!has_float_output()) {
            return level * (1 / white);
        }
        // A quotient is the nearest float. But a GPU's is not exact, and int16 samples are matched as floats.
        return select(level == white, 1.0F,
                      strict_float(input_type.value().is_int() ? level * (1 / white) : level / white));
    }

    /// The pipeline is compiled as if every float were finite, so the others go round its arithmetic as bits.
    Rgb converted(const Rgb& given, const Expr& given_alpha) {
        const auto number = [&](const Expr& value) {
            return has_float_input() ? finite_or_zero(value) : value;
        };
        const Expr alpha = number(given_alpha);
        const Expr divisor = select(unpremultiplies, alpha, 1.0F);
        const Expr factor =
            select(divisor == 1, 1.0F, divisor == 0, 0.0F, 1 / select(divisor == 0, 1.0F, divisor));
        const Rgb own_colour = each_channel([&](int c) { return number(given[c]) * factor; });
        const Expr luma = luma_of(own_colour);
        const Rgb colour =
            in_output_encoding(each_channel([&](int c) { return select(takes_luma, luma, own_colour[c]); }));
        return each_channel([&](int c) {
            const Expr result = colour[c] * select(premultiplies, alpha, 1.0F);
            Expr scaled = strict_float(result - shift) * gain;
            if (!has_float_input()) {
                return scaled;
            }
            const auto bits = [](const Expr& value) { return reinterpret<uint32_t>(value); };
            const Expr worst = select(!is_finite_by_bits(given[0]), bits(given[0]),
                                      !is_finite_by_bits(given[1]), bits(given[1]), bits(given[2]));
            const Expr own = select(takes_luma, worst, bits(given[c]));
            return reinterpret<float>(select(is_finite_by_bits(own), bits(scaled), own));
        });
    }

    /// The power takes most of the time, so it is a stage of its own, which the host skips when it can.
    Rgb in_output_encoding(const Rgb& colour) {
        if (!may_recode()) {
            return colour;
        }
        straight(x, y) = Tuple(colour[0], colour[1], colour[2]);
        recoded(x, y, channel) = on_curve(mux(channel, Tuple(straight(x, y))));
        return each_channel([&](int c) { return select(encoding_step == 0, colour[c], recoded(x, y, c)); });
    }

    /// Integers of one type go through floats for that.
    bool may_recode() const { return has_float_input() || has_float_output(); }

    /// sRGB's curve or its inverse, which differ only in their constants. Both go on straight below 0, and as
    /// the power above 1.
    Expr on_curve(const Expr& value) const {
        const auto either = [&](double encoding, double decoding) {
            return select(encoding_step > 0, static_cast<float>(encoding), static_cast<float>(decoding));
        };
        const Expr knee = either(0.0031308, 0.0031308 * 12.92);
        const Expr base =
            clamp(value, knee, either(3e38, 1e15)) * either(1, 1 / 1.055) + either(0, 0.055 / 1.055);
        const Expr curved = exp(log(base) * either(1 / 2.4, 2.4)) * either(1.055, 1) - either(0.055, 0);
        return select(value == 1, value, value <= knee, value * either(12.92, 1 / 12.92), curved);
    }

    Rgb mark_nodata(const Rgb& colour, const Rgb& levels) const {
        if (output_type.value() != Float(32)) {
            return colour;
        }
        const Expr is_nodata = has_nodata && all_equal(levels, nodata) && is_finite_by_bits(levels[0]) &&
                               is_finite_by_bits(levels[1]) && is_finite_by_bits(levels[2]);
        return each_channel([&](int c) {
            return reinterpret<float>(select(is_nodata, Expr(0x7fc00000U), reinterpret<uint32_t>(colour[c])));
        });
    }

    /// Floats stay bits until they are stored.
    Expr as_output(const Expr& value) const {
        const Type type = output_type;
        if (type.is_float()) {
            return type.bits() == 16 ? float_to_half(value)
                                     : reinterpret<float>(reinterpret<uint32_t>(value));
        }
        if (!has_float_input()) {
            // Dividing by alpha gives exact halves, and a little over a half rounds them up on every device.
            const float white = white_level(type);
            return cast(type, cast<int>(clamp(value * white + 0.5005F, 0.0F, white)));
        }
        const Expr beyond_white =
            (reinterpret<uint32_t>(value) & Expr(0x80000000U)) | reinterpret<uint32_t>(2.0F);
        return nearest_level(reinterpret<float>(select(is_finite_by_bits(value), reinterpret<uint32_t>(value),
                                                       is_nan_by_bits(value), Expr(0U), beyond_white)),
                             type);
    }

    void avoid_nodata(Slots& results) const {
        if (has_float_output()) {
            return;
        }
        const Expr is_nodata = has_nodata && all_equal({results[0], results[1], results[2]}, nodata);
        for (int c = 0; c < 3; ++c) {
            results[c] = select(is_nodata, cast(results[c].type(), cast<int>(beside_nodata)), results[c]);
        }
    }

    void restore(Slots& slots, const Rgb& levels, const Expr& alpha) {
        const Slots before = original.read(x, y, area, get_target());
        covers = mask.read();
        const Expr untouched = select(has_mask, covers(x, y), 255) == 0 || (premultiplies && alpha == 0);
        for (int slot = 0; slot < max_channels; ++slot) {
            const Expr role = output_role[slot];
            const Expr level = mux(role, {levels[0], levels[1], levels[2]});
            const Expr stays = untouched || role == 3 || !is_finite_by_bits(level);
            slots[slot] = select(restores, select(stays, before[slot], slots[slot]), slots[slot]);
        }
    }

    void schedule_host(const LoopLevel& strip) {
        input.schedule_host(strip, area);
        if (comes_from_a_look()) {
            original.schedule_host(strip, area);
            PixelOutput::stage_samples(covers, strip);
        }
        for (Func stage : may_recode() ? std::vector{pixel, straight, recoded} : std::vector{pixel}) {
            stage.compute_at(strip)
                .bound_storage(x, PixelOutput::host_strip)
                .bound_storage(y, 1)
                .vectorize(x, natural_vector_size<float>(), TailStrategy::RoundUp);
        }
    }

    Var x{"x"}, y{"y"}, channel{"channel"};
    Func straight{"straight"}, recoded{"recoded"}, pixel{"pixel"}, covers;
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Convert, convert)
