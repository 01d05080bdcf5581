// The table on the host. A first pass sums the columns down to the top of each band of rows, and running sums
// along those give the table's row there. The bands are then independent: in each, a row of the table is the
// row above plus the running sums of a row of the input.

#include "common/running_sums.h"
#include "common/samples.h"
#include "common/tuning.h"
#include "table/backends.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// A running sum is the one this many pixels back plus the sum of the pixels between, so it can be
/// taken a vector at a time, with no shuffles.
constexpr int reach = 16;

/// sums(x, y) is the sum of the `reach` pixels that end at x, taken as four groups of four.
struct Windows {
    Var x{"x"}, y{"y"};
    Func fours, sums;

    Windows(const Func& values, const Expr& channels, Type sum_type, const std::string& name) : fours(name) {
        const Type type = values.type().bytes() * 2 < sum_type.bytes() && !sum_type.is_float()
                              ? values.type().widen()
                              : sum_type;
        const auto add_four = [&](const Func& from, int step) {
            const auto back = [&](int k) { return cast(type, from(x - k * step * channels, y)); };
            return (back(0) + back(1)) + (back(2) + back(3));
        };
        fours(x, y) = add_four(values, 1);
        sums(x, y) = add_four(fours, 4);
    }

    void schedule(const LoopLevel& row, const Target& target) {
        fours.compute_at(row).vectorize(x, target.natural_vector_size(fours.type()));
    }
};

/// The running sums of each row of `values`, which is zero left of the image.
struct RowSums {
    Var x{"x"}, y{"y"};
    Windows windows;
    Func sums;
    RDom walk;

    RowSums(const Func& values, const Shape& shape, Type sum_type, const std::string& name)
        : windows(values, shape.channels, sum_type, name + "_fours"), sums(name) {
        const Type type = carry_type(sum_type);
        const RDom margin(-reach * max_channels, reach * max_channels, "margin");
        walk = RDom(0, reach, 0, divide_up(shape.row_samples(), reach), "walk");
        const Expr at = walk.y * reach + walk.x;
        sums(x, y) = undef(type);
        sums(margin, y) = cast(type, 0);
        sums(at, y) = sums(at - reach * shape.channels, y) + cast(type, windows.sums(at, y));
    }

    void schedule(const LoopLevel& row, const Target& target) {
        sums.compute_at(row).update(0).vectorize(sums.rvars(0)[0], reach);
        sums.update(1).allow_race_conditions().vectorize(walk.x);
        windows.schedule(row, target);
    }
};

/// The table's row at the top of each band.
struct FirstRows {
    BandTops columns;
    RowSums rows;

    FirstRows(const Shifted& values, const Shape& shape, Type sum_type)
        : columns(values.anywhere, shape.height, sum_type),
          rows(Shifted(columns.tops,
                       {shape.width, divide_up(shape.height, BandTops::band_rows), shape.channels}, 0, 0)
                   .anywhere,
               shape, carry_type(sum_type), "first_rows") {}

    void schedule(const LoopLevel& row, const Target& target) {
        columns.schedule(target);
        rows.schedule(row, target);
    }
};

void schedule_row_sums(FirstRows first, RowSums row_sums, BandWalk walk, const Consumer& consumer,
                       const Target& target) {
    const BandWalk::Loops loops = walk.schedule(consumer, target);
    first.schedule(loops.first_row, target);
    row_sums.schedule(loops.later_row, target);
}

/// Each row's running sums are a stage of their own, and are then added to the row above.
Block table_from_row_sums(const Shifted& values, const Shape& shape, Type sum_type, const Target& target,
                          bool stored_in_full) {
    const Var x("x"), y("y");
    FirstRows first(values, shape, sum_type);
    RowSums row_sums(values.anywhere, shape, sum_type, "row_sums");
    Func steps("steps");
    steps(x, y) = cast(sum_type, row_sums.sums(x, y));
    BandWalk walk(first.rows.sums, steps, shape.height, stored_in_full);

    return {walk.result,
            {first.columns.band_totals, first.columns.tops, first.rows.sums, row_sums.sums, walk.sums},
            [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_row_sums(first, row_sums, walk, consumer, target);
            }};
}

/// A task takes a run of bands. The table's first update writes the top row of each run, and its second the
/// rest.
void schedule_self_carrying(Func table, const RDom& starts, const RDom& walk, FirstRows first,
                            Windows windows, const Expr& channels, const Target& target) {
    const Var x = table.args().at(0);
    const RVar step("step"), lane("lane");
    table.compute_root()
        .update(0)
        .allow_race_conditions()
        .reorder(x, starts.x)
        .parallel(starts.x)
        .vectorize(x, reach, TailStrategy::GuardWithIf);
    table.update(1).allow_race_conditions().split(walk.x, step, lane, reach).vectorize(lane).parallel(walk.z);
    if (is_fixed(channels)) {
        // Unrolled, each vector of sums is passed to the next in a register, and not through memory.
        table.update(1).unroll(step, 4);
    }
    first.schedule(LoopLevel(table, starts.x), target);
    windows.schedule(LoopLevel(table, walk.y), target);
}

/// For integer sums that are stored in full. Integers subtract exactly, so a row's running sum can be read
/// back as the difference of two rows of the table. It then needs no stage of its own, and the arithmetic
/// takes no longer than the stores do. Each thread takes one run of bands, and the first pass does not read
/// the last run.
Block self_carrying_table(const Shifted& values, const Shape& shape, Type sum_type, const Target& target,
                          const Expr& threads) {
    const Var x("x"), y("y");
    const Expr bands_per_run = divide_up(divide_up(shape.height, BandTops::band_rows), threads);
    const Expr run_rows = bands_per_run * BandTops::band_rows, runs = divide_up(shape.height, run_rows);
    FirstRows first(values, {shape.width, (runs - 1) * run_rows + 1, shape.channels}, sum_type);
    Windows windows(values.anywhere, shape.channels, sum_type, "fours");

    const Expr back = reach * shape.channels;
    const RDom starts(0, runs, "starts");
    RDom walk(0, shape.row_samples(), 1, run_rows - 1, 0, runs, "walk");
    walk.where(walk.z * run_rows + walk.y < shape.height);

    Func table("table");
    const auto cell = [&](const Expr& column, const Expr& row) {
        return table(column, unsafe_promise_clamped(row, 0, shape.height - 1));
    };
    const Expr row = walk.z * run_rows + walk.y, earlier = max(likely(walk.x - back), 0);
    table(x, y) = undef(sum_type);
    cell(x, starts * run_rows) = first.rows.sums(x, starts * bands_per_run);
    cell(walk.x, row) =
        cell(walk.x, row - 1) + cast(sum_type, windows.sums(walk.x, row)) +
        select(walk.x < back, cast(sum_type, 0), likely(cell(earlier, row) - cell(earlier, row - 1)));

    return {table,
            {first.columns.band_totals, first.columns.tops, first.rows.sums, windows.fours},
            [=](const Consumer&, const std::vector<Func>&) {
                schedule_self_carrying(table, starts, walk, first, windows, shape.channels, target);
            }};
}

}  // namespace

Block host_table(const Shifted& values, const Shape& shape, Type sum_type, const Target& target,
                 const TableOptions& options) {
    return options.stored_in_full && !sum_type.is_float()
               ? self_carrying_table(values, shape, sum_type, target, options.threads)
               : table_from_row_sums(values, shape, sum_type, target, options.stored_in_full);
}

}  // namespace bromide::halide
