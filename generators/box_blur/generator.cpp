// definition.h says what this computes. This is the host's box blur; a GPU's is in windows/.
//
// A thread walks down a band of rows, and keeps the sum of the window's rows in each column: at each step it
// adds the row that enters and subtracts the row that leaves. It then takes running sums along those column
// sums, and a window's sum is the difference of two of them. So the cost does not depend on the radius, and
// no table is stored.

#include "common/variant_generator.h"
#include "common/windows.h"

namespace bromide::halide {

using namespace Halide;

/// In mode "narrow" sums have 32 bits, and a box's must fit in 31. In mode "wide" they are doubles, which
/// hold any sum of integer samples exactly. Mode "alpha" is wide, and weights RGBA uint8 by its alpha.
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
        shape_ = shape_of(input);
        samples_ = input.read_inside();
        narrow_ = mode.value() == "narrow";
        weighted_ = mode.value() == "alpha";
        sum_type_ = narrow_ ? UInt(32) : Float(64);
        lanes_ = 32 / sum_type_.bytes();
        across_ = clamp(radius, 0, shape_.width - 1);
        down_ = clamp(radius, 0, shape_.height - 1);

        define_columns();
        define_running_sums();
        widths_(x_) = cast(narrow_ ? Int(32) : Float(64),
                           Span(pixel_of(x_, channels(), get_target()), across_, shape_.width).length());

        const auto sum = [&](const Expr& x) {
            return running_(x + across_ * channels(), y_) - running_(x - (across_ + 1) * channels(), y_);
        };
        const Expr area = widths_(x_) * Span(y_, down_, shape_.height).length();
        Func blurred("blurred");
        blurred(x_, y_) =
            mean(sum(x_), weighted_ ? select(is_alpha(x_), area, max(sum(alpha_of(x_)), 1)) : area);
        schedule_host(output.write(blurred));
    }

private:
    /// The zeros on each side of a row. One step of the running sums reads no further back than this.
    static constexpr int margin = 64;

    Expr starts_band() const { return y_ % max(band_rows, 1) == 0; }

    static Expr is_alpha(const Expr& x) { return x % 4 == 3; }
    static Expr alpha_of(const Expr& x) { return x / 4 * 4 + 3; }

    /// Integers widen only as far as a few rows need, which keeps their vectors long.
    Expr sample(const Expr& x, const Expr& y) const {
        const Expr row = clamp(y, 0, shape_.height - 1), value = samples_(x, row);
        if (weighted_) {
            return cast<int>(value) * select(is_alpha(x), 1, cast<int>(samples_(alpha_of(x), row)));
        }
        return value.type().is_float() ? cast<double>(finite_or_zero(value))
                                       : cast(Int(value.type().bits() * 2), value);
    }

    /// columns(x, y) sums the rows of y's window. It is updated in place: each row finds the sums of the row
    /// above still in the storage, which the schedule must therefore keep for a whole band.
    void define_columns() {
        constexpr int together = 8;
        const Span above(y_ - 1, down_, shape_.height);
        const Expr groups = above.length() / together, count = shape_.row_samples();
        columns_(x_, y_) = undef(sum_type_);

        RDom all(-margin, count + 2 * margin, "all");
        all.where(starts_band());
        columns_(all, y_) = cast(sum_type_, 0);

        RDom group(0, count, 0, min(2 * down_ + 1, shape_.height) / together, "group");
        group.where(starts_band());
        group.where(group.y < groups);
        Expr some_rows = sample(group.x, above.begin + group.y * together);
        for (int row = 1; row < together; ++row) {
            some_rows += sample(group.x, above.begin + group.y * together + row);
        }
        columns_(group.x, y_) += cast(sum_type_, some_rows);

        RDom rest(0, count, 0, together - 1, "rest");
        rest.where(starts_band());
        rest.where(rest.y < above.length() % together);
        columns_(rest.x, y_) += cast(sum_type_, sample(rest.x, above.begin + groups * together + rest.y));

        const RDom step(0, count, "step");
        const Expr entering = select(down_ < shape_.height - y_, sample(step, y_ + down_), 0);
        const Expr leaving = select(y_ > down_, sample(step, y_ - down_ - 1), 0);
        columns_(step, y_) += cast(sum_type_, entering - leaving);

        column_loops_ = {all.x, group.x, rest.x, step.x};
    }

    /// running(x, y) sums x's channel of `columns` up to x. It goes on for a radius past both ends of the
    /// row, so that windows at the edges need no clamps. Like `columns`, it keeps its zeros for a band.
    void define_running_sums() {
        const Expr count = shape_.row_samples(), reach = (across_ + 1) * channels();
        running_(x_, y_) = undef(sum_type_);

        RDom before(-reach - margin, reach + margin, "before");
        before.where(starts_band());
        running_(before, y_) = cast(sum_type_, 0);

        // A running sum is the one `lanes_` pixels back plus the pixels between. A whole vector of them then
        // depends only on earlier vectors.
        const Expr stride = lanes_ * channels(), summed = (count + stride + lanes_ - 1) / lanes_ * lanes_;
        const RDom inside(0, summed, "inside");
        Expr recent = columns_(x_, y_);
        for (int pixel = 1; pixel < lanes_; ++pixel) {
            recent += columns_(x_ - pixel * channels(), y_);
        }
        recent_(x_, y_) = recent;
        const Expr advanced = running_(inside - stride, y_) + recent_(inside, y_);
        running_(inside, y_) = narrow_ ? advanced : strict_float(advanced);

        const RDom after(0, reach, "after");
        running_(summed + after, y_) = running_(summed + after - stride, y_);

        running_loops_ = {before.x, inside.x, after.x};
    }

    Expr mean(const Expr& sum, const Expr& area) const {
        const Type type = input_type;
        if (narrow_) {
            // Saturation is never needed, but packs vectors in fewer instructions than truncation.
            const Expr quotient = rounded_quotient(cast<int>(sum), area);
            return saturating_cast(type, saturating_cast(Int(2 * type.bits()), quotient));
        }
        // The quarter keeps every quotient clear of the integers, so the division's rounding cannot matter.
        return type.is_float() ? cast(type, sum / area)
                               : cast(type, cast<int>((sum + area / 2 + Expr(0.25)) / area));
    }

    void schedule_host(const Consumer& consumer) {
        const Var band("band"), row("row");
        // With alpha a vector is one pixel, so that one broadcast brings the alpha to every lane.
        const int lanes = weighted_ ? 4 : 2 * get_target().natural_vector_size(sum_type_);
        consumer.stage()
            .split(consumer.y, band, row, max(band_rows, 1), TailStrategy::GuardWithIf)
            .parallel(band)
            .vectorize(consumer.x, lanes, TailStrategy::GuardWithIf)
            .never_partition({band, row});
        widths_.compute_root();

        // Fixed bounds give every row of a band the same storage.
        const Expr border = (divide_up((across_ + 1) * channels(), margin) + 2) * margin;
        for (Func stage : {columns_, running_}) {
            stage.compute_at(consumer.at(row))
                .hoist_storage(consumer.at(band))
                .bound(x_, -border, input.row_samples() + 2 * border);
        }
        for (int update = 0; update < static_cast<int>(column_loops_.size()); ++update) {
            columns_.update(update).vectorize(column_loops_[update], lanes, TailStrategy::GuardWithIf);
        }
        for (int update = 0; update < static_cast<int>(running_loops_.size()); ++update) {
            running_.update(update).allow_race_conditions().vectorize(running_loops_[update], lanes_,
                                                                      TailStrategy::GuardWithIf);
        }
        // If this stage were inlined, the compiler would add its terms one by one to the previous vector, and
        // each vector would wait longer for the one before it.
        recent_.compute_at(running_, running_loops_[1]).bound_extent(x_, lanes_).vectorize(x_);
    }

    Var x_{"x"}, y_{"y"};
    Shape shape_;
    bool narrow_ = false, weighted_ = false;
    Type sum_type_;
    int lanes_ = 0;
    Expr across_, down_;
    Func samples_, columns_{"columns"}, recent_{"recent"}, running_{"running"}, widths_{"widths"};
    std::vector<RVar> column_loops_, running_loops_;
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::BoxBlur, box_blur)
