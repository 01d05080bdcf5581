// The scan down columns on a GPU, with no helpers. A thread sums a short run of rows in one column, starting
// from the total of the runs above it. Those starts are a scan of the runs' totals, which is done the same
// way once more, and then by one small kernel. So the input is read twice.

#include "common/running_sums.h"
#include "common/samples.h"
#include "common/tuning.h"
#include "scan/backends.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// The total of each run of rows, and the running sums within it. A block's threads may take runs from any
/// rows, so a narrow image keeps as many threads busy as a wide one.
struct RunScan {
    Var x{"x"}, y{"y"}, k{"k"}, run{"run"};
    Func totals, running, result;
    int length;

    RunScan(const Func& values, int length, const std::string& prefix)
        : totals(prefix + "totals"), running(prefix + "running"), result(prefix + "scanned"), length(length) {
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
    void start_from(const Expr& before, const Expr& height) {
        // The test is never true, but it makes the run's first row depend on all of the run's loads. Without
        // it the compiler would move each load behind the bounds check of its row, and a thread would wait
        // for them one at a time.
        Func starts("starts");
        starts(x, run) = select(hidden_zero(height) != 0, running(x, length - 1, run), before);
        result(x, y) = starts(x, y / length) + running(x, y % length, y / length);
    }
};

void schedule_runs(RunScan s, const Consumer& consumer, int threads) {
    const VarOrRVar run = consumer.loop("run"), row = consumer.loop("row"), all = consumer.loop("all");
    const VarOrRVar block = consumer.loop("block"), thread = consumer.loop("thread");
    consumer.stage()
        .split(consumer.y, run, row, s.length, TailStrategy::GuardWithIf)
        .reorder({row, consumer.x, run})
        .fuse(consumer.x, run, all)
        .gpu_tile(all, block, thread, threads, TailStrategy::GuardWithIf)
        .unroll(row)
        .never_partition_all();
    s.running.compute_at(consumer.at(thread))
        .bound_extent(s.x, 1)
        .bound_extent(s.run, 1)
        .bound(s.k, 0, s.length)
        .unroll(s.k)
        .update()
        .unroll(s.running.rvars()[0]);

    const Var each("each"), own_block("own_block"), own_thread("own_thread");
    s.totals.compute_root()
        .fuse(s.x, s.run, each)
        .gpu_tile(each, own_block, own_thread, threads, TailStrategy::GuardWithIf)
        .never_partition_all();
}

void schedule_levels(const RunScan& lower, RunScan upper, GpuCarries top, const Consumer& consumer,
                     int threads) {
    schedule_runs(lower, consumer, threads);
    schedule_runs(upper, upper.result.compute_root(), threads);
    top.schedule();
}

}  // namespace

Block gpu_scan_y(const Func& values, const Shape& shape, const ScanTuning& tuning) {
    const int threads =
        checked_choice("block_threads", chosen_or(tuning.block_threads, 128), 32, most_block_threads, 32);
    const int length = checked_choice("run", chosen_or(tuning.run, 96 / values.type().bytes()), 8, 64);
    const Var x("x"), n("n"), unused("unused");
    RunScan lower(values, length, "");
    const Expr runs = divide_up(shape.height, length);

    // A run starts from the inclusive scan of the totals, moved down by one run.
    RunScan upper(Shifted(lower.totals, {shape.row_samples(), runs}, 0, 1).anywhere, length, "upper_");
    Func upper_totals("upper_lines");
    upper_totals(x, n, unused) = upper.totals(x, n);
    // Each column is shared among many threads, because a narrow image has few columns, and long ones.
    const CarryShape top_shape{8, threads < 128 ? threads / 8 : 32, 64 / values.type().bytes()};
    GpuCarries top(upper_totals, divide_up(runs, length), top_shape, "top");
    upper.start_from(top.before(upper.x, upper.run, 0), shape.height);
    lower.start_from(upper.result(lower.x, lower.run), shape.height);

    return {lower.result,
            {lower.totals, lower.running, upper.totals, upper.running, upper.result, top.before},
            [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_levels(lower, upper, top, consumer, threads);
            }};
}

}  // namespace bromide::halide
