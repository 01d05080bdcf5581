// The histogram on CUDA and OpenCL. Each block takes a share of the image, and counts it with atomic
// additions into several copies of the table, so that its threads seldom wait for one counter. Adding up all
// the copies gives the counts of definition.h. The copies are in shared memory, except for 16-bit levels,
// which do not fit there.

#include "common/samples.h"
#include "common/tuning.h"
#include "histogram/backends.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// The bins that one block of the merging kernel adds up, and the loads that each thread has in flight.
constexpr int merge_bins = 8;
constexpr int merge_batch = 6;

/// How the image is divided among the threads. A patch is one word of samples from each of a few rows. In
/// each round, every thread of a block takes one patch, and the patches of all a block's rounds are its
/// share.
///
/// `bin`, `channel` and `weight` describe the sample at (lane, row, round, thread, share, frame). Its weight
/// is 1 if it counts, and otherwise 0.
struct Patches {
    Var lane{"lane"}, row{"row"}, round{"round"}, thread{"thread"}, share{"share"}, frame{"frame"};
    Func corners{"corners"}, bins{"bins"};
    int threads;
    Expr shares, bin, channel, weight;
    RDom visit;

    /// Each share is counted by `readers` blocks.
    Patches(const HistogramProblem& problem, const Expr& readers, const Target& target) {
        const HistogramTuning& tuning = problem.options.gpu;
        const int usual_threads = !target.has_feature(Target::CUDA) ? 256 : problem.few_bins() ? 1024 : 512;
        threads = checked_choice("block_threads", chosen_or(tuning.block_threads, usual_threads),
                                 warp_threads, most_block_threads, warp_threads);
        const int lanes = gpu_lanes(problem.bin_of.type());
        const int rows =
            checked_choice("thread_rows", chosen_or(tuning.thread_rows, lanes > 1 ? 8 : 16), 1, 16);
        const int usual_tasks = problem.few_bins() ? std::max(1, threads / 256) : 1;
        const int tasks_per_block =
            checked_choice("tasks_per_block", chosen_or(tuning.tasks_per_block, usual_tasks), 1, 16);

        const Shape& shape = problem.shape;
        const Expr across = divide_up(shape.row_samples() + problem.options.lead, lanes);
        const Expr frame_height = shape.height / problem.frames, bottom = (frame + 1) * frame_height;
        const Expr rounds_in_all = divide_up(across * divide_up(frame_height, rows), threads);
        const Expr most_shares = divide_up(problem.options.tasks, readers * tasks_per_block);
        shares = min(most_shares, rounds_in_all);
        visit =
            RDom({{0, lanes}, {0, rows}, {0, divide_up(rounds_in_all, most_shares)}, {0, threads}}, "visit");

        const Expr patch = cast<uint32_t>((round * most_shares + share) * threads + thread);
        corners(round, thread, share) =
            Tuple(cast<int>(patch % cast<uint32_t>(across)), cast<int>(patch / cast<uint32_t>(across)));
        const Tuple corner = corners(round, thread, share);
        const Expr left = unsafe_promise_clamped(corner[0], 0, across - 1) * lanes - problem.options.lead;
        const Expr y = frame * frame_height + corner[1] * rows + row,
                   safe_y = unsafe_promise_clamped(min(y, bottom - 1), 0, shape.height - 1);
        bins(lane, row, round, thread, share, frame) = problem.bin(left + lane, safe_y, frame);

        // Each channel's counters lie in only some of the banks of shared memory, so the threads of a warp
        // should be counting different channels. With 2 or 4 channels every word starts at the same channel,
        // so odd threads swap the samples of each pair.
        const Expr swaps = problem.few_bins() ? shape.channels % 2 == 0 && thread % 2 == 1 : cast<bool>(0);
        const Expr partner = lane / 2 * 2 + 1 - lane % 2, x = left + select(swaps, partner, lane);
        bin = select(swaps, bins(min(partner, lanes - 1), row, round, thread, share, frame),
                     bins(lane, row, round, thread, share, frame));
        channel = channel_of(x + channel_period, shape.channels, target);

        // Written this way, x is tested once for each column and y once for each row. Combining the two then
        // costs a sample only one instruction.
        const Expr in_row = reinterpret<uint32_t>((x - shape.row_samples()) & ~x) >> 31;
        weight = min(in_row, cast<uint32_t>(max(bottom - y, 0))) &
                 cast<uint32_t>(problem.counted(x, safe_y, frame));
    }

    /// A sample's vote is the counter that it goes to, and its weight. The votes are kept in registers: only
    /// if the counter's index is a plain value does Halide emit an atomic addition, and not a
    /// compare-and-swap loop.
    void schedule_votes(Func counters, const Func& votes) const {
        counters.update().atomic().unroll(visit.x).unroll(visit.y).gpu_threads(visit.w).never_partition_all();
        for (Func stage : {votes, bins}) {
            stage.compute_at(counters, visit.z).unroll(lane).unroll(row);
        }
        Func(corners).compute_at(counters, visit.z);
    }
};

/// A block counts its share of the image in shared memory, in `cells`. With few bins, each bin has a counter
/// in every bank, so that a warp's atomic additions do not collide. With more bins than fit, a block counts
/// only one window, or range, of them, and each share is read once for every window.
///
/// `partial` is a block's counts with its copies added up, and `merged` adds up the blocks. A line of the
/// result is one channel of one frame.
struct SharedHistogram {
    Var cell{"cell"}, entry{"entry"}, window{"window"};
    Var bin{"bin"}, line{"line"}, part{"part"};
    Func votes{"votes"}, cells{"cells"}, partial{"partial"}, merged{"merged"}, result{"counts"};
    int cell_count, banks;
    Expr copies, cells_per_bin, window_bins, windows;
    Patches patches;

    SharedHistogram(const HistogramProblem& problem, const Target& target)
        : cell_count(checked_choice("shared_cells", problem.options.gpu.shared_cells, 1024,
                                    most_shared_bytes / 4, 1024)),
          banks(std::min(warp_threads, cell_count / 256)),
          copies(clamp(cell_count / problem.bins, problem.shape.channels, banks) / problem.shape.channels),
          cells_per_bin(problem.few_bins() ? banks : copies * problem.shape.channels),
          window_bins(cell_count / cells_per_bin),
          windows(problem.few_bins() ? 1 : divide_up(problem.bins, window_bins)),
          patches(problem, windows, target) {
        const int merge_parts = std::min(warp_threads, patches.threads / merge_bins);
        const Expr channels = problem.shape.channels, shares = patches.shares;
        const Var share = patches.share, frame = patches.frame;
        RDom& visit = patches.visit;

        const Expr turn_in_warp = pixel_of(patches.thread % warp_threads,
                                           select(channels == 4 && problem.few_bins(), 2, channels), target);
        const Expr own_copy = cast<int>(cast<uint32_t>(turn_in_warp) % cast<uint32_t>(copies));
        const Expr first_bin = problem.few_bins() ? 0 : window * window_bins;
        // The stride is hidden from the compiler. It would turn a product with a known power of two into
        // shifts and masks, and the GPU's unit for those is already the busiest.
        const Expr bin_stride = cells_per_bin + hidden_zero(problem.shape.height);
        votes(patches.lane, patches.row, patches.round, patches.thread, window, share, frame) = Tuple(
            (patches.bin - first_bin) * bin_stride + own_copy * channels + patches.channel, patches.weight);

        const Tuple vote = votes(visit.x, visit.y, visit.z, visit.w, window, share, frame);
        if (!problem.few_bins()) {
            visit.where(cast<uint32_t>(vote[0]) < cell_count);
        }
        cells(cell, window, share, frame) = cast<uint32_t>(0);
        cells(in_cells(vote[0]), window, share, frame) += vote[1];

        // Neighbouring bins start their sums at different copies, so that these reads too spread over the
        // banks.
        const RDom copy(0, copies, "copy");
        const Expr own_bin = pixel_of(entry, channels, target);
        const Expr turned = own_bin % copies + copy;
        const Expr own_slot =
            select(turned < copies, turned, turned - copies) * channels + channel_of(entry, channels, target);
        partial(entry, window, share, frame) =
            sum(cells(in_cells(own_bin * cells_per_bin + own_slot), window, share, frame));

        const RDom taken(0, merge_batch, 0, divide_up(shares, merge_parts * merge_batch), "taken");
        const Expr source = (taken.y * merge_batch + taken.x) * merge_parts + part;
        const Expr own_window =
            problem.few_bins() ? 0 : cast<int>(cast<uint32_t>(bin) / cast<uint32_t>(window_bins));
        const Expr own_entry =
            (bin - own_window * window_bins) * channels + channel_of(line, channels, target);
        const Expr count =
            partial(unsafe_promise_clamped(own_entry, 0, min(window_bins, problem.bins) * channels - 1),
                    unsafe_promise_clamped(own_window, 0, windows - 1), min(source, shares - 1),
                    unsafe_promise_clamped(pixel_of(line, channels, target), 0, problem.frames - 1));
        merged(bin, part, line) = cast<uint32_t>(0);
        merged(bin, part, line) += select(source < shares, count, 0);

        Expr total = merged(bin, 0, line);
        for (int other = 1; other < merge_parts; ++other) {
            total += merged(bin, other, line);
        }
        result(bin, line) = cast<uint64_t>(total);
    }

    Expr in_cells(const Expr& index) const { return unsafe_promise_clamped(index, 0, cell_count - 1); }
};

void schedule_shared(SharedHistogram h, const Consumer& consumer) {
    const Var block("block"), round("round"), thread("thread");

    // The blocks that read one share run side by side, so most of them find its samples in L2.
    h.partial.compute_root()
        .split(h.entry, round, thread, h.patches.threads, TailStrategy::GuardWithIf)
        .reorder(round, thread, h.window, h.patches.share)
        .fuse(h.window, h.patches.share, block)
        .gpu_blocks(block, h.patches.frame)
        .gpu_threads(thread)
        .never_partition_all();
    h.cells.compute_at(h.partial, block)
        .store_in(MemoryType::GPUShared)
        .bound(h.cell, 0, h.cell_count)
        .split(h.cell, round, thread, h.patches.threads, TailStrategy::GuardWithIf)
        .reorder(round, thread)
        .unroll(round)
        .gpu_threads(thread);
    h.patches.schedule_votes(h.cells, h.votes);

    const VarOrRVar group = consumer.loop("group"), within = consumer.loop("within");
    consumer.stage()
        .split(consumer.x, group, within, merge_bins, TailStrategy::GuardWithIf)
        .gpu_blocks(group, consumer.y)
        .gpu_threads(within)
        .never_partition_all();
    h.merged.compute_at(consumer.at(group)).gpu_threads(h.bin, h.part);
    h.merged.update().gpu_threads(h.bin, h.part).unroll(h.merged.rvars()[0]);
}

/// 16-bit levels would need up to 32 windows, so they are counted in L2, in a few copies of the table.
/// packed.cpp has a faster way for devices with enough shared memory.
struct GlobalHistogram {
    Var cell{"cell"}, bin{"bin"}, line{"line"};
    Func votes{"votes"}, cells{"cells"}, result{"counts"};
    Patches patches;

    GlobalHistogram(const HistogramProblem& problem, const Target& target) : patches(problem, 1, target) {
        const int copies = checked_choice("global_copies", problem.options.gpu.global_copies, 1, 32);
        const Expr lines = problem.shape.channels * problem.frames;
        const Expr cell_count = problem.bins * lines * copies;
        const auto cell_of = [&](const Expr& level, const Expr& which, const Expr& copy) {
            return (copy * lines + which) * problem.bins + level;
        };
        const Expr own_line = patches.frame * problem.shape.channels + patches.channel;
        votes(patches.lane, patches.row, patches.round, patches.thread, patches.share, patches.frame) =
            Tuple(cell_of(patches.bin, own_line, patches.share % copies), patches.weight);

        Region everything;
        for (int d = 0; d < patches.visit.dimensions(); ++d) {
            everything.emplace_back(0, patches.visit[d].extent());
        }
        everything.emplace_back(0, patches.shares);
        everything.emplace_back(0, problem.frames);
        RDom& visit = patches.visit = RDom(everything, "visit");
        const Tuple vote = votes(visit.x, visit.y, visit.z, visit.w, visit[4], visit[5]);
        visit.where(vote[1] != 0);
        cells(cell) = cast<uint32_t>(0);
        cells(unsafe_promise_clamped(vote[0], 0, cell_count - 1)) += vote[1];

        const RDom copy(0, copies, "copy");
        result(bin, line) =
            cast<uint64_t>(sum(cells(unsafe_promise_clamped(cell_of(bin, line, copy), 0, cell_count - 1))));
    }
};

void schedule_global(GlobalHistogram h, const Consumer& consumer) {
    const Var block("block"), thread("thread");
    const int threads = std::min(256, h.patches.threads);
    h.cells.compute_root().gpu_tile(h.cell, block, thread, threads, TailStrategy::GuardWithIf);
    h.patches.schedule_votes(h.cells, h.votes);
    h.cells.update().gpu_blocks(h.patches.visit[4], h.patches.visit[5]);

    const VarOrRVar group = consumer.loop("group"), within = consumer.loop("within");
    consumer.stage()
        .gpu_tile(consumer.x, group, within, threads, TailStrategy::GuardWithIf)
        .gpu_blocks(consumer.y);
}

}  // namespace

Block gpu_histogram(const HistogramProblem& problem, const Target& target) {
    if (problem.bin_of.type().bits() == 16) {
        const GlobalHistogram h(problem, target);
        return {h.result,
                {h.patches.corners, h.patches.bins, h.votes, h.cells},
                [=](const Consumer& consumer, const std::vector<Func>&) { schedule_global(h, consumer); }};
    }
    const SharedHistogram h(problem, target);
    return {h.result,
            {h.patches.corners, h.patches.bins, h.votes, h.cells, h.partial, h.merged},
            [=](const Consumer& consumer, const std::vector<Func>&) { schedule_shared(h, consumer); }};
}

}  // namespace bromide::halide
