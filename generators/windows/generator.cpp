// definition.h says what these compute, and box_blur/definition.h has the box blur. The wrapper first makes a
// summed-area table, in which the sum of any window takes four lookups. These pipelines are the passes before
// and after that table.
//
// A table may cover more rows than the output does. `first_row` is the row of the table's image at which the
// output starts. A table of int64 is one of floats in fixed point, which fixed_point.cpp explains.

#include <cmath>

#include "common/moments.h"
#include "common/pointwise.h"
#include "common/sample_threads.h"
#include "common/variant_generator.h"
#include "windows/table_window.h"
#include "windows/wide_number.h"

namespace bromide::halide {

using namespace Halide;

/// What a table is made from: colours times alpha if `has_alpha`, and 0 for floats that are not finite.
class Premultiply : public VariantGenerator<Premultiply> {
public:
    ImageInput input{"input"};
    GeneratorInput<bool> has_alpha{"has_alpha"};
    ImageOutput output{"output"};
    BlockThreads block_threads;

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
        on_gpu() ? schedule_sample_threads(consumer, weighted, 4, block_threads) : schedule_host(consumer);
    }

private:
    /// Images with no alpha and RGBA images each get a loop of their own, which needs no gather.
    void schedule_host(const Consumer& consumer) {
        schedule_pointwise_host(consumer, get_target(), HostLoop::vectors);
        consumer.stage().specialize(!has_alpha);
        consumer.stage().specialize(channel_count == 4);
    }
};

/// The box blur of bytes on a GPU, for windows that are too wide for box_blur/bytes.cpp and whose sums fit
/// in 31 bits.
class BoxMean : public VariantGenerator<BoxMean> {
public:
    ImageInput table{"table"};
    GeneratorInput<int> first_row{"first_row"};
    GeneratorInput<int> radius{"radius"};
    ImageOutput output{"output"};
    BlockThreads block_threads;

    void configure() {
        table.declare(input_type, get_target());
        output.declare(output_type, get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        const TableWindow window(shape_of(table), pixel_of(x, channels(), get_target()), y + first_row,
                                 radius);
        const Expr sum = cast<int>(window.sum(table.read_inside(), channel_of(x, channels(), get_target())));
        const Expr estimate = cast<float>(sum) * fast_inverse(cast<float>(window.area));

        Func mean("mean");
        mean(x, y) = cast(output_type, rounded_quotient(sum, window.area, estimate));
        // With more rows, CUDA's compiler runs out of registers.
        const int rows = get_target().has_feature(Target::CUDA) ? 6 : 8;
        schedule_sample_threads(output.write(mean), mean, rows, block_threads);
    }
};

/// The base of the ops that work out a window for each pixel and then use it for each channel.
template <class Derived>
class WindowGenerator : public VariantGenerator<Derived> {
public:
    BlockThreads block_threads;

protected:
    bool is_fixed_point() const { return this->input_type.value() == Int(64); }

    /// Call from configure(). Fixed point takes one more input, after all others.
    void declare_units() {
        if (is_fixed_point()) {
            units_ = this->template add_input<Buffer<>>("units", Int(32), 3);
        }
    }

    /// The exponent of a channel's unit.
    Expr unit_of(const Expr& of, bool of_squares = false) const {
        return (*units_)(of, of_squares ? 1 : 0, 1);
    }

    /// Makes these Exprs of `pixel` and `y` one stage, which the host works out a vector of pixels at a time.
    void share_among_channels(const std::vector<Expr*>& parts) {
        std::vector<Expr> values;
        values.reserve(parts.size());
        for (const Expr* part : parts) {
            values.push_back(*part);
        }
        shared_(pixel, y) = Tuple(values);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            *parts[i] = shared_(pixel, y)[static_cast<int>(i)];
        }
    }

    /// `value` is an Expr of `channel`, `pixel` and `y`. Each of `cheap_cases`, in which it needs fewer
    /// loads, gets its own code.
    void write(ImageOutput& output, const Expr& value, const std::vector<Expr>& cheap_cases) {
        const Var x("x");
        const Expr channels = this->channels(), width = output.row_samples() / channels;
        Func values("values"), result("result");
        values(channel, pixel, y) = value;
        if (this->on_gpu()) {
            result(x, y) =
                values(channel_of(x, channels, this->get_target()),
                       unsafe_promise_clamped(pixel_of(x, channels, this->get_target()), 0, width - 1), y);
            schedule_gpu(output.write(result), result, cheap_cases);
            return;
        }
        const RDom row(0, channels, 0, width, "row");
        result(x, y) = undef(this->output_type);
        result(row.y * channels + row.x, y) = values(row.x, row.y, y);
        schedule_host(output.write(result), result, row.y, cheap_cases);
    }

    Var channel{"channel"}, pixel{"pixel"}, y{"y"};

private:
    static void specialize(Stage stage, const std::vector<Expr>& conditions) {
        for (const Expr& condition : conditions) {
            stage.specialize(condition);
        }
    }

    /// Each thread takes one sample, and works out the window for itself.
    void schedule_gpu(const Consumer& consumer, const Func& result, const std::vector<Expr>& cheap_cases) {
        schedule_sample_threads(consumer, result, 1, block_threads);
        specialize(consumer.stage(), cheap_cases);
    }

    /// The windows of a run of pixels are worked out as vectors. The lookups in the table are then scalar.
    void schedule_host(const Consumer& consumer, Func result, const RVar& pixels,
                       const std::vector<Expr>& cheap_cases) {
        schedule_pointwise_host(consumer, this->get_target(), HostLoop::vectors);
        consumer.stage().never_partition({consumer.loop("task"), consumer.loop("row")});

        constexpr int run_length = 64;
        const RVar run("run"), within("within");
        result.compute_at(consumer.at(consumer.loop("row")))
            .update()
            .split(pixels, run, within, run_length, TailStrategy::GuardWithIf)
            .never_partition_all();
        specialize(result.update(), cheap_cases);
        shared_.compute_at(result, run)
            .bound_extent(pixel, run_length)
            .vectorize(pixel, this->get_target().natural_vector_size(Int(32)))
            .never_partition_all();
    }

    Func shared_{"shared"};
    GeneratorInput<Buffer<>>* units_ = nullptr;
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
        declare_units();
    }

    void generate() {
        const Expr level = map.read()(min(pixel, map.row_samples() - 1), min(y, map.height() - 1));
        const Expr radius = radius_for(level),
                   whole = unsafe_promise_clamped(cast<int>(radius), 0, largest_radius);
        const Expr fraction = cast(real_type(), radius - whole);
        TableWindow inner(shape_of(table), pixel, y + first_row, fixed_radius + whole);
        TableWindow outer(shape_of(table), pixel, y + first_row,
                          fixed_radius + whole + select(fraction > 0, 1, 0));
        Expr inner_weight = (1 - fraction) / inner.area, outer_weight = fraction / outer.area;
        share_among_channels({&inner.left, &inner.right, &inner.top, &inner.bottom, &inner.area,
                              &inner_weight, &outer.left, &outer.right, &outer.top, &outer.bottom,
                              &outer_weight});

        std::vector<Expr> cheap_cases{!has_alpha};
        if (on_gpu()) {
            // This case is a plain box blur, which the host leaves to the pipeline box_blur.
            cheap_cases.insert(cheap_cases.begin(), !has_alpha && scale == 0);
        }
        write(output, blend(inner, inner_weight, outer, outer_weight), cheap_cases);
    }

private:
    static constexpr int largest_radius = 1 << 30;

    /// The level is clamped by its bits, which are ordered as the floats are, so that an infinity never
    /// enters the arithmetic. NaN counts as in focus.
    Expr radius_for(const Expr& level) const {
        const Expr bits = max(min(reinterpret<int>(level), reinterpret<int>(highest)), 0);
        const Expr known = select(is_nan_by_bits(level), focus, reinterpret<float>(bits));
        return min(scale * abs(known - focus), static_cast<float>(largest_radius));
    }

    Type real_type() const { return Float(input_type.value().is_float() ? 64 : 32); }

    Expr blend(const TableWindow& inner, const Expr& inner_weight, const TableWindow& outer,
               const Expr& outer_weight) {
        const Func sums = table.read_inside();
        const bool is_float = input_type.value().is_float();
        const auto sum = [&](const TableWindow& window, const Expr& of) {
            return is_float ? window.sum(sums, of) : cast<int64_t>(window.sum(sums, of));
        };
        const auto mean = [&](const Expr& of) {
            return cast(real_type(), sum(inner, of)) * inner_weight +
                   cast(real_type(), sum(outer, of)) * outer_weight;
        };

        const Expr last = channels() - 1, is_colour = has_alpha && channel < last;
        Expr least_alpha = 0.0F;
        if (is_float) {
            // In a float table, a transparent window sums to rounding noise and not to 0.
            const Expr noise =
                abs(outer.at(sums, outer.right + last, outer.bottom)) * Expr(std::ldexp(1.0, -42));
            least_alpha = noise * (inner_weight + outer_weight);
        }
        const Expr alpha = mean(last);
        const Expr value = mean(channel) * select(is_colour, select(alpha > least_alpha, 1 / alpha, 0), 1);
        if (is_float) {
            return cast<float>(value);
        }
        const Expr divisor = select(is_colour, max(sum(inner, last), 1), cast<int64_t>(inner.area));
        if (is_fixed_point()) {
            const Expr unit = unit_of(channel) - select(is_colour, unit_of(last), 0);
            const Expr dividend = select(is_colour && sum(inner, last) <= 0, 0, sum(inner, channel));
            return select(outer_weight > 0, times_power_of_two(value, unit, largest_float_bits),
                          float_quotient(dividend, unit, divisor));
        }
        return cast(output_type, select(outer_weight > 0, cast<int>(value + 0.5F),
                                        rounded_quotient(sum(inner, channel), divisor, value)));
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
        declare_units();
    }

    void generate() {
        const bool is_float = input_type.value().is_float();
        TableWindow window(shape_of(table), pixel, y + first_row, radius);
        Expr share = 1 / cast(Float(is_float ? 64 : 32), window.area);
        share_among_channels(
            {&window.left, &window.right, &window.top, &window.bottom, &window.area, &share});

        const Expr sum = window.sum(table.read_inside(), channel);
        const Expr square_sum = window.sum(squares.read_inside(), channel);
        write(output,
              is_float           ? float_moment(sum * share, square_sum * share)
              : is_fixed_point() ? fixed_moment(sum, square_sum, window.area)
                                 : integer_moment(sum, square_sum, window.area, share),
              {!of_variance});
    }

private:
    Expr float_moment(const Expr& mean, const Expr& mean_square) const {
        return cast<float>(select(of_variance, max(mean_square - mean * mean, 0), mean));
    }

    /// The variance is (area x sum of squares - sum^2) / area^2, in which most digits cancel.
    Expr fixed_moment(const Expr& sum, const Expr& square_sum, const Expr& area) const {
        const WideNumber total(abs(sum), unit_of(channel));
        const WideNumber spread =
            excess(times({square_sum, unit_of(channel, true)}, area), times(total, total));
        return select(of_variance, quotient(spread, cast<int64_t>(area) * area).to_float(infinity_bits),
                      float_quotient(sum, unit_of(channel), area));
    }

    Expr integer_moment(const Expr& sum, const Expr& square_sum, const Expr& area, const Expr& share) const {
        const IntegerMoments moments(sum, square_sum, area, share);
        return select(of_variance, moments.variance, moments.mean);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Premultiply, premultiply)
HALIDE_REGISTER_GENERATOR(bromide::halide::BoxMean, box_mean)
HALIDE_REGISTER_GENERATOR(bromide::halide::VariableBlur, variable_blur)
HALIDE_REGISTER_GENERATOR(bromide::halide::LocalMoment, local_moment)
