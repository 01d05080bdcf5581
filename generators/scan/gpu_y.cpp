#include "common/running_sums.h"
#include "common/samples.h"
#include "scan/forms.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// A thread takes a run of rows in one column. Runs are what a block shares out, so a narrow image has as
/// much to do at once as a wide one.
struct RunScan {
    Var x{"x"}, y{"y"}, k{"k"}, run{"run"};
    Func totals, running, result;
    static constexpr int length = 16;

    RunScan(const Func& values, const std::string& prefix)
        : totals(prefix + "totals"), running(prefix + "running"), result(prefix + "scanned") {
        Expr total = cast(values.type(), 0);
        for (int row = 0; row < length; ++row) {
            total += values(x, run * length + row);
        }
        totals(x, run) = total;

        const RDom later(1, length - 1, "later");
        running(x, k, run) = values(x, run * length + k);
        running(x, later, run) += running(x, later - 1, run);
    }

    /// `before` is the sum of the runs above (x, run).
    void start_from(const Expr& before) {
        Func starts("starts");
        starts(x, run) = before;
        result(x, y) = starts(x, y / length) + running(x, y % length, y / length);
    }
};

void schedule_runs(RunScan s, const Consumer& consumer) {
    const VarOrRVar run = consumer.loop("run"), row = consumer.loop("row"), all = consumer.loop("all");
    const VarOrRVar block = consumer.loop("block"), thread = consumer.loop("thread");
    consumer.stage()
        .split(consumer.y, run, row, RunScan::length, TailStrategy::GuardWithIf)
        .reorder({row, consumer.x, run})
        .fuse(consumer.x, run, all)
        .gpu_tile(all, block, thread, 128, TailStrategy::GuardWithIf)
        .unroll(row)
        .never_partition_all();
    s.running.compute_at(consumer.at(thread))
        .bound_extent(s.x, 1)
        .bound_extent(s.run, 1)
        .bound(s.k, 0, RunScan::length)
        .unroll(s.k)
        .update()
        .unroll(s.running.rvars()[0]);

    const Var each("each"), own_block("own_block"), own_thread("own_thread");
    s.totals.compute_root()
        .fuse(s.x, s.run, each)
        .gpu_tile(each, own_block, own_thread, 128, TailStrategy::GuardWithIf)
        .never_partition_all();
}

}  // namespace

Block gpu_scan_y(const Func& values, const Shape& shape) {
    const Var x("x"), n("n"), unused("unused");
    RunScan lower(values, "");
    const Expr runs = divide_up(shape.height, RunScan::length);

    // Moved down by one, the totals' inclusive scan gives each run's start.
    RunScan upper(Shifted(lower.totals, {shape.row_samples(), runs}, 0, 1).anywhere, "upper_");
    Func upper_totals("upper_lines");
    upper_totals(x, n, unused) = upper.totals(x, n);
    GpuCarries top(upper_totals, divide_up(runs, RunScan::length), "top");
    upper.start_from(top.before(upper.x, upper.run, 0));
    lower.start_from(upper.result(lower.x, lower.run));

    return {lower.result,
            {lower.totals, lower.running, upper.totals, upper.running, upper.result, top.before},
            [=](const Consumer& consumer, const std::vector<Func>&) mutable {
                schedule_runs(lower, consumer);
                schedule_runs(upper, upper.result.compute_root());
                top.schedule();
            }};
}

}  // namespace bromide::halide
