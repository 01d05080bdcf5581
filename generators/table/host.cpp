#include "common/running_sums.h"
#include "common/samples.h"
#include "table/forms.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// The running sums of each row of `values`, in `type`.
struct RowSums {
    Var x{"x"}, y{"y"};
    Func sums;
    RDom walk;

    RowSums(const Func& values, const Shape& shape, Type type, const std::string& name) : sums(name) {
        const RDom before(-max_channels, max_channels, "before");
        walk = RDom(0, shape.row_samples(), "walk");
        sums(x, y) = undef(type);
        sums(before, y) = cast(type, 0);
        sums(walk, y) = sums(walk - shape.channels, y) + cast(type, values(walk, y));
    }

    void schedule(const LoopLevel& row) {
        const RVar step("step"), lane("lane");
        sums.compute_at(row).update(0).unscheduled();
        sums.update(1).split(walk.x, step, lane, channel_period).unroll(lane);
    }
};

}  // namespace

/// A first pass sums columns down to each band. Then each band adds every row's running sums to the row
/// above.
Block host_table(const Shifted& values, const Shape& shape, Type sum_type, const Target& target,
                 const TableOptions& options) {
    const Var x("x"), y("y");
    BandTops tops(values.anywhere, shape.height, sum_type);
    RowSums top_sums(tops.tops, shape, carry_type(sum_type), "top_sums");
    RowSums row_sums(values.anywhere, shape, carry_type(sum_type), "row_sums");
    Func steps("steps");
    steps(x, y) = cast(sum_type, row_sums.sums(x, y));
    BandWalk walk(top_sums.sums, steps, shape.height, options.stored_in_full);

    return {walk.result,
            {tops.band_totals, tops.tops, top_sums.sums, row_sums.sums, walk.sums},
            [=](const Consumer& consumer, const std::vector<Func>&) mutable {
                tops.schedule(target);
                const BandWalk::Loops loops = walk.schedule(consumer, target);
                top_sums.schedule(loops.first_row);
                row_sums.schedule(loops.later_row);
            }};
}

}  // namespace bromide::halide
