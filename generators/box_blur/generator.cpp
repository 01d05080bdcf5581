// definition.h says what this computes. This is the host's box blur, from the sums of common/row_sums.h. A
// GPU's is in bytes.cpp and windows/.

#include "common/row_sums.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// In mode "short", for bytes, sums have 16 bits, and a window is at most 15 pixels a side. In mode "narrow"
/// they have 32, and a window's must fit in 31. In mode "wide" they are doubles, which hold any sum of
/// integer samples exactly. Mode "alpha" is wide, and weights RGBA uint8 by its alpha.
class BoxBlur : public VariantGenerator<BoxBlur> {
public:
    ImageInput input{"input"};
    GeneratorInput<int> radius{"radius"};
    GeneratorInput<int> band_rows{"band_rows"};
    ImageOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        output.declare(input_type, get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        const Shape shape = shape_of(input);
        const bool is_short = mode.value() == "short", weighted = mode.value() == "alpha";
        const Type sum_type = is_short ? UInt(16) : mode.value() == "narrow" ? UInt(32) : Float(64);
        const Expr across = clamp(radius, 0, shape.width - 1), down = clamp(radius, 0, shape.height - 1);
        const Func samples = input.read_inside();
        const auto terms = [&](const Expr& column, const Expr& row) {
            return RowSums::Values{term(samples, column, row, weighted)};
        };
        RowSums sums(terms, sum_type, {shape, across, down, 0, band_rows, is_short, is_short ? 1 : 8});

        Func widths("widths"), blurred("blurred");
        widths(x) = cast(sum_type.is_float() ? sum_type : Int(32),
                         Span(pixel_of(x, channels(), get_target()), across, shape.width).length());
        const Expr sum = sums.at(x, y)[0], height = Span(y, down, shape.height).length();
        const Expr area = widths(x) * height;
        if (sum_type.is_float()) {
            blurred(x, y) = wide_mean(
                sum, weighted ? select(is_alpha(x), area, max(sums.at(alpha_of(x), y)[0], 1)) : area);
        } else {
            // Away from the sides a row has one area, whose inverse is worked out once.
            const Expr reach = across * channels(), whole = (2 * across + 1) * height;
            blurred(x, y) = select(x >= reach && x < shape.row_samples() - reach,
                                   likely(is_short ? short_mean(sum, whole) : narrow_mean(sum, whole)),
                                   narrow_mean(sum, area));
        }
        // With alpha a vector is one pixel, so that one broadcast brings the alpha to every lane.
        sums.schedule(output.write(blurred),
                      weighted ? 4 : (sum_type.is_float() ? 2 : 4) * natural_vector_size(sum_type));
        widths.compute_root();
    }

private:
    static Expr is_alpha(const Expr& x) { return x % 4 == 3; }
    static Expr alpha_of(const Expr& x) { return x / 4 * 4 + 3; }

    /// Integers widen only as far as a few rows need, which keeps their vectors long.
    static Expr term(const Func& samples, const Expr& x, const Expr& y, bool weighted) {
        const Expr value = samples(x, y);
        if (weighted) {
            return cast<int>(value) * select(is_alpha(x), 1, cast<int>(samples(alpha_of(x), y)));
        }
        return value.type().is_float() ? cast<double>(finite_or_zero(value))
                                       : cast(Int(value.type().bits() * 2), value);
    }

    /// A product with the inverse in 16 bits is at most 1 too low, and the remainder tells.
    static Expr short_mean(const Expr& sum, const Expr& area) {
        const Expr divisor = cast<uint16_t>(area), total = sum + cast<uint16_t>(area / 2);
        const Expr below = mul_shift_right(total, cast<uint16_t>(65535 / area), 16);
        const Expr excess = saturating_sub(total - below * divisor, divisor - 1);
        return saturating_cast<uint8_t>(reinterpret<int16_t>(below + min(excess, 1)));
    }

    Expr narrow_mean(const Expr& sum, const Expr& area) const {
        const Type type = input_type;
        const Expr total = cast<int>(sum);
        const Expr quotient = rounded_quotient(total, area, cast<float>(total) * (1 / cast<float>(area)));
        // Saturation is never needed, but packs vectors in fewer instructions than truncation.
        return saturating_cast(type, saturating_cast(Int(2 * type.bits()), quotient));
    }

    Expr wide_mean(const Expr& sum, const Expr& area) const {
        const Type type = input_type;
        // The quarter keeps every quotient clear of the integers, so the division's rounding cannot matter.
        return type.is_float() ? cast(type, sum / area)
                               : cast(type, cast<int>((sum + area / 2 + Expr(0.25)) / area));
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::BoxBlur, box_blur)
