#include <cmath>

#include "common/pointwise.h"
#include "common/sample_threads.h"
#include "common/variant_generator.h"
#include "windows/table_window.h"

// The passes before and after a summed-area table. A table may cover more rows than the output: `first_row`
// is the row of its image at which the output starts.

namespace bromide::halide {

using namespace Halide;

/// What a table is made from: colours times alpha if `has_alpha`, and 0 for floats that are not finite.
class Premultiply : public VariantGenerator<Premultiply> {
public:
    ImageInput input{"input"};
    GeneratorInput<bool> has_alpha{"has_alpha"};
    ImageOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        output.declare(output_type, get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        const Func samples = input.read();
        const auto sample = [&](const Expr& at) {
            return samples.type().is_float() ? finite_or_zero(samples(at, y))
                                             : cast(output_type, samples(at, y));
        };
        const Expr alpha_x = select(!has_alpha, x, channels() == 2, x / 2 * 2 + 1, x / 4 * 4 + 3);
        const Expr product = sample(x) * select(x == alpha_x, 1, sample(alpha_x));

        Func weighted("weighted");
        weighted(x, y) = product.type().is_float() ? finite_or_zero(product) : product;
        const Consumer consumer = output.write(weighted);
        if (on_gpu()) {
            schedule_sample_threads(consumer, weighted, 4);
        } else {
            schedule_pointwise_host(consumer, get_target(), HostLoop::vectors);
            consumer.stage().specialize(!has_alpha);
            consumer.stage().specialize(channel_count == 4);
        }
    }
};

/// The box blur on a GPU, for sums that fit in 31 bits.
class BoxMean : public VariantGenerator<BoxMean> {
public:
    ImageInput table{"table"};
    GeneratorInput<int> first_row{"first_row"};
    GeneratorInput<int> radius{"radius"};
    ImageOutput output{"output"};

    void configure() {
        table.declare(input_type, get_target());
        output.declare(output_type, get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        const TableWindow window(table.read_inside(), shape_of(table), pixel_of(x, channels(), get_target()),
                                 y + first_row, radius);
        const Expr sum = cast<int>(window.sum(channel_of(x, channels(), get_target())));
        const Expr estimate = cast<float>(sum) * fast_inverse(cast<float>(window.area()));

        Func mean("mean");
        mean(x, y) = cast(output_type, rounded_quotient(sum, window.area(), estimate));
        schedule_sample_threads(output.write(mean), mean, 8);
    }
};

/// The base of the ops that work out a window for each pixel and then use it for each channel.
template <class Derived>
class WindowGenerator : public VariantGenerator<Derived> {
protected:
    using Value = std::function<Expr(const Expr& pixel, const Expr& y, const Expr& channel)>;

    void write(ImageOutput& output, const Value& value) {
        const Var x("x"), y("y");
        const Expr channels = this->channels();
        Func result("result");
        if (this->on_gpu()) {
            const Expr pixel = unsafe_promise_clamped(pixel_of(x, channels, this->get_target()), 0,
                                                      output.row_samples() / channels - 1);
            result(x, y) = value(pixel, y, channel_of(x, channels, this->get_target()));
            schedule_sample_threads(output.write(result), result, 1);
            return;
        }
        // With channels as the inner loop, the work on the window moves out of it.
        const RDom row(0, channels, 0, output.row_samples() / channels, "row");
        result(x, y) = undef(this->output_type);
        result(row.y * channels + row.x, y) = value(row.y, y, row.x);

        const Consumer consumer = output.write(result);
        schedule_pointwise_host(consumer, this->get_target(), HostLoop::vectors);
        result.compute_at(consumer.at(consumer.loop("row"))).update().never_partition_all();
    }
};

/// The radius is fixed_radius + scale x |map - focus|, with the map clamped to 0..highest. A map smaller than
/// the output repeats its edge. If `has_alpha`, the table is of premultiplied samples.
class VariableBlur : public WindowGenerator<VariableBlur> {
public:
    ImageInput table{"table"};
    GeneratorInput<int> first_row{"first_row"};
    ImageInput map{"map"};
    GeneratorInput<int> fixed_radius{"fixed_radius"};
    GeneratorInput<float> scale{"scale"};
    GeneratorInput<float> focus{"focus"};
    GeneratorInput<float> highest{"highest"};
    GeneratorInput<bool> has_alpha{"has_alpha"};
    ImageOutput output{"output"};

    void configure() {
        table.declare(input_type, get_target());
        map.declare(Float(32), get_target());
        output.declare(output_type, get_target());
    }

    void generate() {
        const Func sums = table.read_inside(), levels = map.read();
        write(output, [&](const Expr& pixel, const Expr& y, const Expr& channel) {
            const Expr radius =
                radius_for(levels(min(pixel, map.row_samples() - 1), min(y, map.height() - 1)));
            const Expr whole = unsafe_promise_clamped(cast<int>(radius), 0, largest_radius);
            const Expr fraction = radius - whole;
            const auto window = [&](const Expr& extra) {
                return TableWindow(sums, shape_of(table), pixel, y + first_row, fixed_radius + whole + extra);
            };
            return blend(window(0), window(select(fraction > 0, 1, 0)), fraction, channel);
        });
    }

private:
    static constexpr int largest_radius = 1 << 30;

    /// Clamps the bits, which order as the floats do, so that infinities are safe. NaN is in focus.
    Expr radius_for(const Expr& level) const {
        const Expr bits = max(min(reinterpret<int>(level), reinterpret<int>(highest)), 0);
        const Expr known = select(is_nan_by_bits(level), focus, reinterpret<float>(bits));
        return min(scale * abs(known - focus), static_cast<float>(largest_radius));
    }

    Expr blend(const TableWindow& inner, const TableWindow& outer, const Expr& fraction,
               const Expr& channel) const {
        const bool is_float = output_type.value().is_float();
        const Type real = Float(is_float ? 64 : 32), exact = is_float ? Float(64) : Int(64);
        const Expr share = cast(real, fraction);
        const Expr inner_weight = (1 - share) / inner.area(), outer_weight = share / outer.area();
        const auto mean = [&](const Expr& of) {
            return cast(real, cast(exact, inner.sum(of))) * inner_weight +
                   cast(real, cast(exact, outer.sum(of))) * outer_weight;
        };

        const Expr last = channels() - 1, is_colour = has_alpha && channel < last;
        const Expr alpha = mean(last);
        // In a float table, a transparent window sums to rounding noise and not to 0.
        const Expr noise = is_float ? abs(outer.far_corner(last)) * Expr(std::ldexp(1.0, -42)) *
                                          (inner_weight + outer_weight)
                                    : Expr(0.0F);
        const Expr unweight = select(alpha > noise, 1 / alpha, 0);
        const Expr value = mean(channel) * select(is_colour, unweight, 1);
        if (is_float) {
            return cast<float>(value);
        }
        const Expr divisor =
            select(is_colour, max(cast(exact, inner.sum(last)), 1), cast(exact, inner.area()));
        return cast(output_type, select(fraction > 0, cast<int>(value + 0.5F),
                                        rounded_quotient(cast(exact, inner.sum(channel)), divisor, value)));
    }
};

/// The mean of each window, or its variance if `of_variance`.
class LocalMoment : public WindowGenerator<LocalMoment> {
public:
    ImageInput table{"table"};
    ImageInput squares{"squares"};
    GeneratorInput<int> first_row{"first_row"};
    GeneratorInput<int> radius{"radius"};
    GeneratorInput<bool> of_variance{"of_variance"};
    ImageOutput output{"output"};

    void configure() {
        table.declare(input_type, get_target());
        squares.declare(input_type, get_target());
        output.declare(Float(32), get_target());
    }

    void generate() {
        const Func sums = table.read_inside(), square_sums = squares.read_inside();
        write(output, [&](const Expr& pixel, const Expr& y, const Expr& channel) {
            const TableWindow window(sums, shape_of(table), pixel, y + first_row, radius);
            const TableWindow square_window(square_sums, shape_of(table), pixel, y + first_row, radius);
            return moment(window.sum(channel), square_window.sum(channel), window.area());
        });
    }

private:
    Expr moment(const Expr& sum, const Expr& square_sum, const Expr& area) const {
        if (sum.type().is_float()) {
            const Expr share = 1 / cast<double>(area), mean = sum * share;
            return cast<float>(select(of_variance, max(square_sum * share - mean * mean, 0), mean));
        }
        // Sums about the level nearest the mean are exact, and leave floats nothing to cancel.
        const Expr share = 1 / cast<float>(area);
        const auto per_sample = [&](const Expr& total) { return cast<float>(cast<int64_t>(total)) * share; };
        const Expr level = cast<int>(per_sample(sum) + 0.5F), wide_level = cast<uint64_t>(level);
        const Expr excess = sum - wide_level * cast<uint64_t>(area);
        const Expr offset = per_sample(excess), spread = per_sample(square_sum - wide_level * (sum + excess));
        return select(of_variance, max(spread - offset * offset, 0), level + offset);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Premultiply, premultiply)
HALIDE_REGISTER_GENERATOR(bromide::halide::BoxMean, box_mean)
HALIDE_REGISTER_GENERATOR(bromide::halide::VariableBlur, variable_blur)
HALIDE_REGISTER_GENERATOR(bromide::halide::LocalMoment, local_moment)
