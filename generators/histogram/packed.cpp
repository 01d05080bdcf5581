// The histogram of 16-bit levels on CUDA and OpenCL. An atomic addition in L2 for each sample is slow, and a
// block's shared memory holds only part of the table. So a block counts one window, or range, of one
// channel's levels in 16-bit counters, two to a word, and ignores the other samples. The blocks that read
// one share of the image run side by side, so that all but the first find it in L2.

#include "common/samples.h"
#include "common/tuning.h"
#include "histogram/backends.h"

namespace bromide::halide {

using namespace Halide;

namespace {

constexpr int most_count = 65535;
constexpr int words_in_all = 65536 / 2;

/// A patch is one sample from each of a few rows. In each round, every thread of a block takes one patch. A
/// batch is as many rounds as cannot overflow a counter in `cells`. After each, the threads add the counters
/// to `totals` in their registers. `partial` is a block's totals, and a line of the result is one channel of
/// one frame.
struct PackedHistogram {
    Var row{"row"}, round{"round"}, thread{"thread"}, batch{"batch"}, word{"word"}, slot{"slot"};
    Var window{"window"}, channel{"channel"}, share{"share"}, frame{"frame"}, bin{"bin"}, line{"line"};
    Func corners{"corners"}, votes{"votes"}, cells{"cells"}, totals{"totals"}, partial{"partial"};
    Func result{"counts"};
    RDom visit, collect;
    int threads, windows, slots, words;

    PackedHistogram(const HistogramProblem& problem, const Target& target) {
        const HistogramTuning& tuning = problem.options.gpu;
        const int usual_threads = target.has_feature(Target::CUDA) ? 1024 : 256;
        threads = checked_choice("block_threads", chosen_or(tuning.block_threads, usual_threads), 32,
                                 most_block_threads, 32);
        const int rows = checked_choice("thread_rows", chosen_or(tuning.thread_rows, 12), 1, 16);
        const int tasks_per_block = checked_choice(
            "tasks_per_block", chosen_or(tuning.tasks_per_block, std::max(1, threads / 256)), 1, 16);
        const int most_words =
            checked_choice("shared_cells", tuning.shared_cells, 1024, most_shared_bytes / 4, 1024);
        windows = (words_in_all - 1) / (most_words / threads * threads) + 1;
        slots = (words_in_all - 1) / (windows * threads) + 1;
        words = slots * threads;

        // Rounded down, since a few blocks left over for a second wave would double the time.
        const Shape& shape = problem.shape;
        const Expr height = shape.height / problem.frames;
        const Expr rounds_in_all = divide_up(shape.width * divide_up(height, rows), threads);
        const Expr shares =
            max(min(problem.options.tasks / (shape.channels * windows * tasks_per_block), rounds_in_all), 1);
        const Expr rounds_in_share = divide_up(rounds_in_all, shares);
        const Expr batches = divide_up(rounds_in_share, most_count / (rows * threads));
        const Expr rounds = divide_up(rounds_in_share, batches);

        const Expr patch = cast<uint32_t>(((batch * rounds + round) * shares + share) * threads + thread);
        const Expr width = cast<uint32_t>(shape.width);
        const Expr top = cast<int>(patch / width) * rows;
        corners(round, thread, batch, share, frame) =
            Tuple(cast<int>(patch % width), frame * height + top, height - top, (frame + 1) * height - 1);
        const Tuple corner = corners(round, thread, batch, share, frame);
        const Expr x = unsafe_promise_clamped(corner[0], 0, shape.width - 1) * shape.channels + channel;
        const Expr rows_left = corner[2], last = corner[3];
        const Expr safe_y = unsafe_promise_clamped(min(corner[1] + row, last), 0, shape.height - 1);

        // A vote is a word, which may lie outside the window, and what to add to it. The word's low half
        // counts both of its levels and its high half the odd one, which takes the fewest instructions.
        const Expr level = cast<uint32_t>(problem.bin(x, safe_y, frame));
        const Expr counted = row < rows_left && problem.counted(x, safe_y, frame);
        votes(row, round, thread, batch, window, channel, share, frame) =
            Tuple(select(counted, cast<int>(level >> 1) - window * words, -1), ((level & 1) << 16) + 1);

        visit = RDom(0, rows, 0, rounds, 0, threads, "visit");
        const Tuple vote = votes(visit.x, visit.y, visit.z, batch, window, channel, share, frame);
        visit.where(cast<uint32_t>(vote[0]) < words);
        cells(word, batch, window, channel, share, frame) = cast<uint32_t>(0);
        cells(unsafe_promise_clamped(vote[0], 0, words - 1), batch, window, channel, share, frame) += vote[1];

        // Each thread has its own copy of a Func that a block keeps in registers, so `totals` is not indexed
        // by the thread. If it were, its index would not be a constant, and it would be kept in memory.
        collect = RDom(0, threads, 0, batches, "collect");
        const std::vector<Expr> own{slot, window, channel, share, frame};
        const Expr pair = cells(slot * threads + collect.x, collect.y, window, channel, share, frame);
        totals(own) = Tuple(undef<uint32_t>(), undef<uint32_t>());
        totals(own) = Tuple(select(collect.y == 0, 0, totals(own)[0]) + (pair & most_count),
                            select(collect.y == 0, 0, totals(own)[1]) + (pair >> 16));
        partial(word, window, channel, share, frame) = totals(word / threads, window, channel, share, frame);

        const RDom source(0, shares, "source");
        const Tuple counts = partial(
            bin / 2 % words, min(bin / 2 / words, windows - 1), channel_of(line, shape.channels, target),
            source, unsafe_promise_clamped(pixel_of(line, shape.channels, target), 0, problem.frames - 1));
        result(bin, line) = cast<uint64_t>(sum(select(bin % 2 == 0, counts[0] - counts[1], counts[1])));
    }
};

void schedule_packed(PackedHistogram h, const Consumer& consumer) {
    const Var block("block");
    h.partial.compute_root()
        .bound(h.word, 0, h.words)
        .bound(h.window, 0, h.windows)
        .split(h.word, h.slot, h.thread, h.threads)
        .reorder(h.slot, h.thread)
        .unroll(h.slot)
        .fuse(h.window, h.channel, block)
        .gpu_blocks(block, h.share, h.frame)
        .gpu_threads(h.thread)
        .never_partition_all();
    h.totals.compute_at(h.partial, block).store_in(MemoryType::Register).bound(h.slot, 0, h.slots);
    h.totals.update()
        .allow_race_conditions()
        .reorder(h.slot, h.collect.x, h.collect.y)
        .unroll(h.slot)
        .gpu_threads(h.collect.x)
        .never_partition_all();
    h.cells.compute_at(h.totals, h.collect.y)
        .store_in(MemoryType::GPUShared)
        .bound(h.word, 0, h.words)
        .split(h.word, h.slot, h.thread, h.threads)
        .reorder(h.slot, h.thread)
        .unroll(h.slot)
        .gpu_threads(h.thread);
    h.cells.update().atomic().unroll(h.visit.x).gpu_threads(h.visit.z).never_partition_all();
    h.votes.compute_at(h.cells, h.visit.y).unroll(h.row);
    h.corners.compute_at(h.cells, h.visit.y);

    const VarOrRVar group = consumer.loop("group"), within = consumer.loop("within");
    consumer.stage()
        .gpu_tile(consumer.x, group, within, std::min(256, h.threads), TailStrategy::GuardWithIf)
        .gpu_blocks(consumer.y);
}

}  // namespace

Block packed_histogram(const HistogramProblem& problem, const Target& target) {
    const PackedHistogram h(problem, target);
    return {h.result,
            {h.corners, h.votes, h.cells, h.totals, h.partial},
            [=](const Consumer& consumer, const std::vector<Func>&) { schedule_packed(h, consumer); }};
}

}  // namespace bromide::halide
