#pragma once

#include <bromide/halide/block.h>

#include "common/samples.h"
#include "common/windows.h"

// Window sums on the host, with no table.
//
// A thread walks down a band of rows, and keeps the sum of the window's rows in each column: at each step it
// adds the row that enters and subtracts the row that leaves. It then takes running sums along those column
// sums, and a window's sum is the difference of two of them. So the cost does not depend on the radius.

namespace bromide::halide {

class RowSums {
public:
    using Values = std::vector<Halide::Expr>;

    /// What is summed for sample x of row y, which is always inside the image. The terms' type must hold the
    /// difference of two of them, and the sum of `Walk::together`.
    using Terms = std::function<Values(const Halide::Expr& x, const Halide::Expr& y)>;

    struct Walk {
        Shape shape;
        Halide::Expr across, down;  ///< The radius, cut to the image.
        Halide::Expr top;           ///< The image's row that is the consumer's first.
        Halide::Expr band_rows;
        bool is_direct =
            false;         ///< Adds up a window's columns one by one, for a reach of under `margin` samples.
        int together = 1;  ///< How many rows of a band's first window are added at once.
    };

    /// Integer sums may wrap.
    RowSums(const Terms& terms, Halide::Type type, Walk walk)
        : walk_(std::move(walk)), type_(type), lanes_(32 / type.bytes()), count_(terms(x_, y_).size()) {
        define_columns(terms);
        walk_.is_direct ? define_direct_sums() : define_running_sums();
    }

    /// The sums of the window around sample x, in the consumer's row y.
    Values at(const Halide::Expr& x, const Halide::Expr& y) const {
        const Halide::Expr channels = walk_.shape.channels;
        return each([&](int i) {
            if (walk_.is_direct) {
                return part(direct_, x, y, i);
            }
            return part(running_, x + walk_.across * channels, y, i) -
                   part(running_, x - (walk_.across + 1) * channels, y, i);
        });
    }

    /// Gives each band of the consumer to a thread, and vectorizes both by `lanes`.
    void schedule(const Consumer& consumer, int lanes) {
        using namespace Halide;
        const Var band("band"), row("row"), lane("lane");
        consumer.stage()
            .split(consumer.y, band, row, max(walk_.band_rows, 1), TailStrategy::GuardWithIf)
            .parallel(band)
            .split(consumer.x, consumer.x, lane, lanes, TailStrategy::GuardWithIf)
            .vectorize(lane)
            .never_partition({band, row});

        // Fixed bounds give every row of a band the same storage.
        const Expr border = (divide_up((walk_.across + 1) * walk_.shape.channels, margin) + 2) * margin;
        const auto keep = [&](Func& stage) {
            stage.compute_at(consumer.at(row))
                .hoist_storage(consumer.at(band))
                .bound(x_, -border, walk_.shape.row_samples() + 2 * border);
        };
        keep(columns_);
        for (int update = 0; update < static_cast<int>(column_loops_.size()); ++update) {
            columns_.update(update).vectorize(column_loops_[update], lanes, TailStrategy::GuardWithIf);
        }
        if (walk_.is_direct) {
            direct_.compute_at(consumer.at(consumer.x)).bound_extent(x_, lanes).vectorize(x_);
            direct_.update().reorder(x_, direct_.rvars().front()).vectorize(x_);
            return;
        }
        keep(running_);
        for (int update = 0; update < static_cast<int>(running_loops_.size()); ++update) {
            running_.update(update).allow_race_conditions().vectorize(running_loops_[update], lanes_,
                                                                      TailStrategy::GuardWithIf);
        }
        // If this stage were inlined, the compiler would add its terms one by one to the previous vector, and
        // each vector would wait longer for the one before it.
        recent_.compute_at(running_, running_loops_[1]).bound_extent(x_, lanes_).vectorize(x_);
    }

private:
    /// The zeros on each side of a row. One step of the running sums reads no further back than this.
    static constexpr int margin = 64;

    Values each(const std::function<Halide::Expr(int)>& value) const {
        Values values;
        for (std::size_t i = 0; i < count_; ++i) {
            values.push_back(value(static_cast<int>(i)));
        }
        return values;
    }

    Halide::Expr part(const Halide::Func& stage, const Halide::Expr& x, const Halide::Expr& y, int i) const {
        return count_ == 1 ? Halide::Expr(stage(x, y)) : Halide::Expr(stage(x, y)[i]);
    }

    Halide::Tuple all(const Halide::Expr& value) const { return Halide::Tuple(Values(count_, value)); }

    Halide::Expr starts_band() const { return y_ % max(walk_.band_rows, 1) == 0; }

    /// columns(x, y) sums the rows of y's window. It is updated in place: each row finds the sums of the row
    /// above still in the storage, which the schedule must therefore keep for a whole band.
    void define_columns(const Terms& terms) {
        using namespace Halide;
        const Expr height = walk_.shape.height, count = walk_.shape.row_samples(), down = walk_.down;
        const Expr row = y_ + walk_.top;
        const auto term = [&](const Expr& x, const Expr& y, int i) {
            return terms(x, clamp(y, 0, height - 1))[i];
        };
        const auto add = [&](const RVar& x, const std::function<Expr(int)>& value) {
            columns_(x, y_) =
                Tuple(each([&](int i) { return part(columns_, x, y_, i) + cast(type_, value(i)); }));
            column_loops_.push_back(x);
        };
        columns_(x_, y_) = all(undef(type_));

        RDom whole(-margin, count + 2 * margin, "whole");
        whole.where(starts_band());
        columns_(whole, y_) = all(cast(type_, 0));
        column_loops_.push_back(whole.x);

        // Adds the first window's rows from `first`, `size` at a time.
        const Span above(row - 1, down, height);
        const auto add_rows = [&](const Expr& first, int size, const Expr& most) {
            RDom group(0, count, 0, most, "group");
            group.where(starts_band());
            group.where(group.y < (above.end - first) / size);
            add(group.x, [&](int i) {
                Expr rows = term(group.x, first + group.y * size, i);
                for (int next = 1; next < size; ++next) {
                    rows += term(group.x, first + group.y * size + next, i);
                }
                return rows;
            });
        };
        add_rows(above.begin, walk_.together, min(2 * down + 1, height) / walk_.together);
        if (walk_.together > 1) {
            add_rows(above.end - above.length() % walk_.together, 1, walk_.together - 1);
        }

        const RDom step(0, count, "step");
        add(step.x, [&](int i) {
            return select(down < height - row, term(step, row + down, i), 0) -
                   select(row > down, term(step, row - down - 1, i), 0);
        });
    }

    void define_direct_sums() {
        const Halide::Expr channels = walk_.shape.channels;
        const Halide::RDom step(1, walk_.across, "step");
        direct_(x_, y_) = Halide::Tuple(each([&](int i) { return part(columns_, x_, y_, i); }));
        direct_(x_, y_) = Halide::Tuple(each([&](int i) {
            return part(direct_, x_, y_, i) + part(columns_, x_ - step * channels, y_, i) +
                   part(columns_, x_ + step * channels, y_, i);
        }));
    }

    /// running(x, y) sums x's channel of `columns` up to x. It goes on for a radius past both ends of the
    /// row, so that windows at the edges need no clamps. Like `columns`, it keeps its zeros for a band.
    void define_running_sums() {
        using namespace Halide;
        const Expr channels = walk_.shape.channels, reach = (walk_.across + 1) * channels;
        running_(x_, y_) = all(undef(type_));

        RDom before(-reach - margin, reach + margin, "before");
        before.where(starts_band());
        running_(before, y_) = all(cast(type_, 0));

        // A running sum is the one `lanes_` pixels back plus the pixels between. A whole vector of them then
        // depends only on earlier vectors.
        const Expr stride = lanes_ * channels;
        const Expr summed = divide_up(walk_.shape.row_samples() + stride, lanes_) * lanes_;
        recent_(x_, y_) = Tuple(each([&](int i) {
            Expr recent = part(columns_, x_, y_, i);
            for (int pixel = 1; pixel < lanes_; ++pixel) {
                recent += part(columns_, x_ - pixel * channels, y_, i);
            }
            return recent;
        }));
        const RDom inside(0, summed, "inside");
        running_(inside, y_) = Tuple(each([&](int i) {
            const Expr advanced = part(running_, inside - stride, y_, i) + part(recent_, inside, y_, i);
            return type_.is_float() ? strict_float(advanced) : advanced;
        }));

        const RDom after(0, reach, "after");
        running_(summed + after, y_) =
            Tuple(each([&](int i) { return part(running_, summed + after - stride, y_, i); }));

        running_loops_ = {before.x, inside.x, after.x};
    }

    Halide::Var x_{"x"}, y_{"y"};
    Walk walk_;
    Halide::Type type_;
    int lanes_;
    std::size_t count_;
    Halide::Func columns_{"columns"}, recent_{"recent"}, running_{"running"}, direct_{"direct"};
    std::vector<Halide::RVar> column_loops_, running_loops_;
};

}  // namespace bromide::halide
