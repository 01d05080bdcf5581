// The histogram on the host. Each task counts a band of rows into tables of its own, so that no two threads
// share a counter. Adding up all those tables gives the counts of definition.h.

#include "common/samples.h"
#include "histogram/backends.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// A task counts into `tables`, and adds them up in `partial`. `total` is the sum over the tasks.
struct BandHistogram {
    Var x{"x"}, row{"row"}, bin{"bin"}, slot{"slot"}, channel{"channel"}, task{"task"};
    Func cells{"cells"}, tables{"tables"}, partial{"partial"}, total{"total"}, result{"counts"};
    RDom band, copies, pieces;
    bool few_bins;

    BandHistogram(const HistogramProblem& problem, const Target& target) : few_bins(problem.few_bins()) {
        const Shape& shape = problem.shape;
        const Expr rows = divide_up(shape.height, problem.options.tasks);
        band = RDom(0, shape.row_samples(), 0, rows, "band");
        band.where(task * rows + band.y < shape.height);
        const Expr y = unsafe_promise_clamped(task * rows + band.y, 0, shape.height - 1);

        // Twelve tables keep a run of equal samples from waiting on one counter.
        const Expr slots = few_bins ? channel_period : shape.channels;
        const Expr table = few_bins ? band.x % channel_period : channel_of(band.x, shape.channels, target);
        tables(bin, slot, task) = cast<uint32_t>(0);
        if (problem.bin_of.type().bits() > 16) {
            // The bin of a float takes arithmetic, which a stage of its own can do in vectors. Samples that
            // do not count go to an extra bin.
            cells(x, row) = select(problem.counted(x, row), problem.bin(x, row), problem.bins);
            tables(unsafe_promise_clamped(cells(band.x, y), 0, problem.bins), table, task) +=
                cast<uint32_t>(1);
        } else {
            tables(problem.bin(band.x, y), table, task) += cast<uint32_t>(problem.counted(band.x, y));
        }

        copies = RDom(0, slots / shape.channels, "copies");
        partial(bin, channel, task) = cast<uint32_t>(0);
        partial(bin, channel, task) +=
            tables(bin, unsafe_promise_clamped(copies * shape.channels + channel, 0, slots - 1), task);

        pieces = RDom(0, divide_up(shape.height, rows), "pieces");
        total(bin, channel) = cast<uint32_t>(0);
        total(bin, channel) += partial(bin, channel, pieces);
        result(bin, channel) = cast<uint64_t>(total(bin, channel));
    }
};

void schedule_host(BandHistogram h, const Consumer& consumer, const Target& target) {
    const int lanes = target.natural_vector_size<uint32_t>();
    const RVar step("step"), lane("lane");

    h.partial.compute_root().vectorize(h.bin, lanes, TailStrategy::GuardWithIf);
    h.partial.update()
        .reorder(h.bin, h.copies)
        .vectorize(h.bin, lanes, TailStrategy::GuardWithIf)
        .parallel(h.task);

    // A task's own allocation gives each counter a fixed address.
    h.tables.compute_at(h.partial, h.task).vectorize(h.bin, lanes, TailStrategy::GuardWithIf);
    if (h.few_bins) {
        // The padding keeps one bin's counters from aliasing at multiples of 4 KiB.
        h.tables.bound_storage(h.bin, 256 + 16);
    }
    if (h.cells.defined()) {
        const RVar run("run");
        h.tables.update().split(h.band.x, run, h.band.x, 16 * channel_period, TailStrategy::GuardWithIf);
        h.cells.compute_at(h.tables, run).vectorize(h.x, 16, TailStrategy::GuardWithIf);
    }
    h.tables.update().split(h.band.x, step, lane, channel_period, TailStrategy::GuardWithIf).unroll(lane);

    const VarOrRVar chunk = consumer.loop("chunk"), within = consumer.loop("within");
    consumer.stage()
        .split(consumer.x, chunk, within, 8192, TailStrategy::GuardWithIf)
        .reorder({within, consumer.y, chunk})
        .parallel(chunk);
    h.total.compute_at(consumer.at(consumer.y)).vectorize(h.bin, lanes, TailStrategy::GuardWithIf);
    h.total.update().reorder(h.bin, h.pieces).vectorize(h.bin, lanes, TailStrategy::GuardWithIf);
}

}  // namespace

Block host_histogram(const HistogramProblem& problem, const Target& target) {
    const BandHistogram h(problem, target);
    std::vector<Func> stages{h.tables, h.partial, h.total};
    if (h.cells.defined()) {
        stages.insert(stages.begin(), h.cells);
    }
    return {h.result, stages,
            [=](const Consumer& consumer, const std::vector<Func>&) { schedule_host(h, consumer, target); }};
}

}  // namespace bromide::halide
