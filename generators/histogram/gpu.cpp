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

/// How the image is dealt out. A thread takes a patch at a time, and a block takes a share of the patches
/// in several rounds. Its Exprs speak of the sample at (lane, row, round, thread, share).
struct Patches {
    static constexpr int rows = 8;
    Var lane{"lane"}, row{"row"}, round{"round"}, thread{"thread"}, share{"share"};
    int threads;
    Expr shares, bin, channel, weight;
    RDom visit;

    Patches(const HistogramProblem& problem, const Expr& most_shares, const Target& target)
        : threads(threads_for(target)) {
        const Shape& shape = problem.shape;
        const int lanes = gpu_lanes(problem.bin_of.type());
        const Expr across = divide_up(shape.row_samples(), lanes);
        const Expr rounds_in_all = divide_up(across * divide_up(shape.height, rows), threads);
        const Expr rounds = divide_up(rounds_in_all, most_shares);
        shares = divide_up(rounds_in_all, rounds);
        visit = RDom({{0, lanes}, {0, rows}, {0, rounds}, {0, threads}}, "visit");

        const Expr patch = cast<uint32_t>((round * shares + share) * threads + thread);
        const Expr x =
            unsafe_promise_clamped(cast<int>(patch % cast<uint32_t>(across)), 0, across - 1) * lanes + lane;
        const Expr y = cast<int>(patch / cast<uint32_t>(across)) * rows + row;
        const Expr safe_y = min(y, shape.height - 1);
        bin = problem.bin(x, safe_y);
        channel = channel_of(x, shape.channels, target);
        weight = cast<uint32_t>(x < shape.row_samples() && y < shape.height && problem.counted(x, safe_y));
    }

    /// Adds the votes, a cell and a weight for each sample, to `counters`. Kept in registers, a cell is a
    /// plain value, which Halide needs in order to see an atomic add and not a compare-and-swap loop.
    void schedule_votes(Func counters, Func votes) const {
        counters.update().atomic().unroll(visit.x).unroll(visit.y).gpu_threads(visit.w).never_partition_all();
        votes.compute_at(counters, visit.z).unroll(lane).unroll(row);
    }
};

/// A block counts its share of the image in shared memory. With few bins, each has a counter in every bank
/// so that a warp's atomics do not collide. With more than fit, a block keeps one window of the bins, and
/// each share is read once for every window.
struct SharedHistogram {
    Var cell{"cell"}, entry{"entry"}, window{"window"};
    Var bin{"bin"}, channel{"channel"}, part{"part"};
    Func votes{"votes"}, cells{"cells"}, partial{"partial"}, merged{"merged"}, result{"counts"};
    Expr copies, cells_per_bin, window_bins, windows;
    Patches patches;

    SharedHistogram(const HistogramProblem& problem, const Target& target)
        : copies(clamp(cell_count / problem.bins, problem.shape.channels, banks) / problem.shape.channels),
          cells_per_bin(problem.few_bins() ? banks : copies * problem.shape.channels),
          window_bins(cell_count / cells_per_bin),
          windows(problem.few_bins() ? 1 : divide_up(problem.bins, window_bins)),
          patches(problem, divide_up(problem.options.tasks, windows), target) {
        const Expr channels = problem.shape.channels, shares = patches.shares;
        const Var share = patches.share;
        RDom& visit = patches.visit;

        const Expr own_copy = cast<int>(cast<uint32_t>(patches.thread % banks) % cast<uint32_t>(copies));
        const Expr first_bin = problem.few_bins() ? 0 : window * window_bins;
        votes(patches.lane, patches.row, patches.round, patches.thread, window, share) =
            Tuple((patches.bin - first_bin) * cells_per_bin + own_copy * channels + patches.channel,
                  patches.weight);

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

void schedule_shared(SharedHistogram h, const Consumer& consumer) {
    const Var block("block"), round("round"), thread("thread");

    // The windows of one share are neighbours, so they find its samples in L2.
    h.partial.compute_root()
        .split(h.entry, round, thread, h.patches.threads, TailStrategy::GuardWithIf)
        .reorder(round, thread, h.window, h.patches.share)
        .fuse(h.window, h.patches.share, block)
        .gpu_blocks(block)
        .gpu_threads(thread)
        .never_partition_all();
    h.cells.compute_at(h.partial, block)
        .store_in(MemoryType::GPUShared)
        .bound(h.cell, 0, cell_count)
        .split(h.cell, round, thread, h.patches.threads)
        .reorder(round, thread)
        .unroll(round)
        .gpu_threads(thread);
    h.patches.schedule_votes(h.cells, h.votes);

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

/// 16-bit levels would need up to 32 windows, so they are counted in L2, in a few copies of the table.
struct GlobalHistogram {
    static constexpr int copies = 8;
    Var cell{"cell"}, bin{"bin"}, channel{"channel"};
    Func votes{"votes"}, cells{"cells"}, result{"counts"};
    Patches patches;

    GlobalHistogram(const HistogramProblem& problem, const Target& target)
        : patches(problem, problem.options.tasks, target) {
        const Expr cell_count = problem.bins * problem.shape.channels * copies;
        const auto cell_of = [&](const Expr& level, const Expr& which, const Expr& copy) {
            return (copy * problem.shape.channels + which) * problem.bins + level;
        };
        votes(patches.lane, patches.row, patches.round, patches.thread, patches.share) =
            Tuple(cell_of(patches.bin, patches.channel, patches.share % copies), patches.weight);

        Region everything;
        for (int d = 0; d < patches.visit.dimensions(); ++d) {
            everything.emplace_back(0, patches.visit[d].extent());
        }
        everything.emplace_back(0, patches.shares);
        const RDom visit = patches.visit = RDom(everything, "visit");
        const Tuple vote = votes(visit.x, visit.y, visit.z, visit.w, visit[4]);
        cells(cell) = cast<uint32_t>(0);
        cells(unsafe_promise_clamped(vote[0], 0, cell_count - 1)) += vote[1];

        const RDom copy(0, copies, "copy");
        result(bin, channel) = cast<uint64_t>(
            sum(cells(unsafe_promise_clamped(cell_of(bin, channel, copy), 0, cell_count - 1))));
    }
};

void schedule_global(GlobalHistogram h, const Consumer& consumer) {
    const Var block("block"), thread("thread");
    h.cells.compute_root().gpu_tile(h.cell, block, thread, 256, TailStrategy::GuardWithIf);
    h.patches.schedule_votes(h.cells, h.votes);
    h.cells.update().gpu_blocks(h.patches.visit[4]);

    const VarOrRVar group = consumer.loop("group"), within = consumer.loop("within");
    consumer.stage()
        .gpu_tile(consumer.x, group, within, 256, TailStrategy::GuardWithIf)
        .gpu_blocks(consumer.y);
}

}  // namespace

Block gpu_histogram(const HistogramProblem& problem, const Target& target) {
    if (problem.bin_of.type().bits() == 16) {
        const GlobalHistogram h(problem, target);
        return {h.result, {h.votes, h.cells}, [=](const Consumer& consumer, const std::vector<Func>&) {
                    schedule_global(h, consumer);
                }};
    }
    const SharedHistogram h(problem, target);
    return {h.result,
            {h.votes, h.cells, h.partial, h.merged},
            [=](const Consumer& consumer, const std::vector<Func>&) { schedule_shared(h, consumer); }};
}

}  // namespace bromide::halide
