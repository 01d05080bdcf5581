#include "common/samples.h"
#include "histogram/forms.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// 32 KiB, the least shared memory that OpenCL allows a device.
constexpr int cell_count = 8192;
constexpr int banks = 32;
constexpr int merge_parts = 32;

int threads_for(const Target& target) {
    // Some OpenCL devices allow no more than 256.
    return target.has_feature(Target::CUDA) ? 512 : 256;
}

/// A block counts its share of the image in shared memory. With few bins, each has a counter in every bank
/// so that a warp's atomics do not collide. With many, a block keeps one window of the bins, and each
/// share is read once for every window.
struct SharedHistogram {
    Var cell{"cell"}, entry{"entry"}, window{"window"}, share{"share"};
    Var bin{"bin"}, channel{"channel"}, part{"part"};
    Func votes{"votes"}, cells{"cells"}, partial{"partial"}, merged{"merged"}, result{"counts"};
    RDom visit;
    int threads;

    SharedHistogram(const HistogramProblem& problem, const Target& target) : threads(threads_for(target)) {
        const Shape& shape = problem.shape;
        const Expr channels = shape.channels;
        const Expr copies = clamp(cell_count / problem.bins, channels, banks) / channels;
        const Expr cells_per_bin = problem.few_bins() ? banks : copies * channels;
        const Expr window_bins = cell_count / cells_per_bin;

        // A patch is the samples that one thread takes at a time.
        const int lanes = gpu_lanes(problem.bin_of.type()), rows = 8;
        const Expr across = divide_up(shape.row_samples(), lanes);
        const Expr rounds_in_all = divide_up(across * divide_up(shape.height, rows), threads);
        const Expr windows = problem.few_bins() ? 1 : divide_up(problem.bins, window_bins);
        const Expr rounds = divide_up(rounds_in_all, divide_up(problem.options.tasks, windows));
        const Expr shares = divide_up(rounds_in_all, rounds);

        const Var lane("lane"), row("row"), round("round"), thread("thread");
        const Expr patch = cast<uint32_t>((round * shares + share) * threads + thread);
        const Expr left = cast<int>(patch % cast<uint32_t>(across));
        const Expr x = unsafe_promise_clamped(left, 0, across - 1) * lanes + lane;
        const Expr y = cast<int>(patch / cast<uint32_t>(across)) * rows + row;
        const Expr safe_y = min(y, shape.height - 1);
        const Expr slot = cast<int>(cast<uint32_t>(thread % banks) % cast<uint32_t>(copies)) * channels +
                          channel_of(x, channels, target);
        const Expr first_bin = problem.few_bins() ? 0 : window * window_bins;
        const Expr counted = x < shape.row_samples() && y < shape.height && problem.counted(x, safe_y);
        votes(lane, row, round, thread, window, share) =
            Tuple((problem.bin(x, safe_y) - first_bin) * cells_per_bin + slot, cast<uint32_t>(counted));

        visit = RDom({{0, lanes}, {0, rows}, {0, rounds}, {0, threads}}, "visit");
        const Tuple vote = votes(visit.x, visit.y, visit.z, visit.w, window, share);
        if (!problem.few_bins()) {
            visit.where(cast<uint32_t>(vote[0]) < cell_count);
        }
        cells(cell, window, share) = cast<uint32_t>(0);
        cells(in_cells(vote[0]), window, share) += vote[1];

        // Neighbouring bins start at different copies, again to spread over the banks.
        const RDom copy(0, copies, "copy");
        const Expr own_bin = pixel_of(entry, channels, target);
        const Expr turned = own_bin % copies + copy;
        const Expr own_slot =
            select(turned < copies, turned, turned - copies) * channels + channel_of(entry, channels, target);
        partial(entry, window, share) =
            sum(cells(in_cells(own_bin * cells_per_bin + own_slot), window, share));

        RDom taken(0, divide_up(shares, merge_parts), "taken");
        const Expr source = taken * merge_parts + part;
        const Expr own_window =
            problem.few_bins() ? 0 : cast<int>(cast<uint32_t>(bin) / cast<uint32_t>(window_bins));
        const Expr own_entry = (bin - own_window * window_bins) * channels + channel;
        const Expr count =
            partial(unsafe_promise_clamped(own_entry, 0, min(window_bins, problem.bins) * channels - 1),
                    unsafe_promise_clamped(own_window, 0, windows - 1), min(source, shares - 1));
        merged(bin, part, channel) = cast<uint32_t>(0);
        merged(bin, part, channel) += select(source < shares, count, 0);

        const RDom parts(0, merge_parts, "parts");
        result(bin, channel) = cast<uint64_t>(sum(merged(bin, parts, channel)));
    }

    static Expr in_cells(const Expr& index) { return unsafe_promise_clamped(index, 0, cell_count - 1); }
};

void schedule_gpu(SharedHistogram h, const Consumer& consumer) {
    const Var block("block"), round("round"), thread("thread"), turn("turn");

    // The windows of one share are neighbours, so they find its samples in L2.
    h.partial.compute_root()
        .split(h.entry, round, thread, h.threads, TailStrategy::GuardWithIf)
        .reorder(round, thread, h.window, h.share)
        .fuse(h.window, h.share, block)
        .gpu_blocks(block)
        .gpu_threads(thread)
        .never_partition_all();
    h.cells.compute_at(h.partial, block)
        .store_in(MemoryType::GPUShared)
        .bound(h.cell, 0, cell_count)
        .split(h.cell, round, thread, h.threads)
        .reorder(round, thread)
        .unroll(round)
        .gpu_threads(thread);
    h.cells.update()
        .atomic()
        .unroll(h.visit.x)
        .unroll(h.visit.y)
        .gpu_threads(h.visit.w)
        .never_partition_all();
    // Kept in registers, the cell is a plain value, which Halide needs to see an atomic add and not a swap
    // loop.
    h.votes.compute_at(h.cells, h.visit.z).unroll(h.votes.args()[0]).unroll(h.votes.args()[1]);

    const VarOrRVar group = consumer.loop("group"), within = consumer.loop("within");
    consumer.stage()
        .split(consumer.x, group, within, 8, TailStrategy::GuardWithIf)
        .gpu_blocks(group, consumer.y)
        .gpu_threads(within)
        .never_partition_all();
    h.merged.compute_at(consumer.at(group)).gpu_threads(h.bin, h.part);
    const RVar taken = h.merged.rvars()[0], step("step"), lane("lane");
    h.merged.update().gpu_threads(h.bin, h.part).split(taken, step, lane, 4).unroll(lane);
}

}  // namespace

Block gpu_histogram(const HistogramProblem& problem, const Target& target) {
    const SharedHistogram h(problem, target);
    return {h.result,
            {h.votes, h.cells, h.partial, h.merged},
            [=](const Consumer& consumer, const std::vector<Func>&) { schedule_gpu(h, consumer); }};
}

}  // namespace bromide::halide
