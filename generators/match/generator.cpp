// definition.h says what this computes. These are the steps that keep a match on a GPU, around the
// histograms: the ranges of float bins, the curves, and their lookup. Each takes a stack of frames at once.

#include "common/tuning.h"
#include "common/variant_generator.h"
#include "match/bin_scale.h"
#include "match/frames_output.h"
#include "transfer/curve_table.h"
#include "transfer/float_curve.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// A frame's rows in a table of curves, which `transfer` takes too.
int table_rows(const Type& sample) {
    return sample.is_float() ? max_channels + 3 : max_channels;
}

struct Loops {
    LoopLevel block, thread;
};

/// A block for each piece of each row, and a thread for each sample.
Loops schedule_rows(const Consumer& consumer, int threads) {
    const VarOrRVar block = consumer.loop("block"), thread = consumer.loop("thread");
    consumer.stage()
        .gpu_tile(consumer.x, block, thread, threads, TailStrategy::GuardWithIf)
        .gpu_blocks(consumer.y)
        .never_partition_all();
    return {consumer.at(block), consumer.at(thread)};
}

}  // namespace

/// Folds the columns that `finite_range` leaves into the ranges that `histogram` takes. A channel with no
/// finite sample gets the range 0 to 0.
class BinRanges : public VariantGenerator<BinRanges> {
public:
    ImageInput keys{"keys"};
    Input<int> bins{"bins"};
    ImageOutput output{"output"};
    BlockThreads block_threads{128};

    void configure() {
        keys.declare(Int(32), get_target());
        output.declare(Float(32), get_target());
    }

    void generate() {
        const Var x("x"), y("y"), frame("frame");
        const Func columns = keys.read_inside();
        const RDom period(0, keys.row_samples() / phase_count), pixel(0, phase_count / channels());
        const Expr column = period * phase_count + x;
        Func phases("phases"), ranges("ranges");
        phases(x, frame) =
            Tuple(minimum(columns(column, 2 * frame)), maximum(columns(column, 2 * frame + 1)));

        const Expr phase = pixel * channels() + channel_of(x, channels(), get_target());
        const Tuple of_phase = phases(unsafe_promise_clamped(phase, 0, phase_count - 1), y / 3);
        const Expr least = minimum(of_phase[0]), greatest = maximum(of_phase[1]);
        const auto float_of = [&](const Expr& key) {
            return reinterpret<float>(select(least > greatest, 0, key < 0, key ^ 0x7fffffff, key));
        };
        const Expr low = float_of(least), high = float_of(greatest);
        ranges(x, y) = select(y % 3 == 0, low, y % 3 == 1, high, bin_scale(bins, low, high));

        const Loops loops = schedule_rows(output.write(ranges), block_threads.checked());
        phases.compute_at(loops.block).bound(x, 0, phase_count).bound_extent(frame, 1).gpu_threads(x);
    }
};

/// The curves that `match` gives, as the tables that `transfer` takes. `source` and `reference` have a row
/// for each channel of each frame, whose total is below 2^31. For bytes the rows are counts, and otherwise
/// their running totals. The first `curves` channels are matched, and the rest pass through.
class MatchTables : public VariantGenerator<MatchTables> {
public:
    ImageInput source{"source"};
    ImageInput reference{"reference"};
    ImageInput source_ranges{"source_ranges"};
    ImageInput reference_ranges{"reference_ranges"};
    Input<int> curves{"curves"};
    Input<int> reference_channels{"reference_channels"};
    Input<bool> grey_reference{"grey_reference"};

    /// Frame 0 is matched to this frame of the reference, and the next frames to the next, round and round.
    Input<int> first_reference{"first_reference"};
    ImageOutput output{"output"};
    BlockThreads block_threads;

    void configure() {
        source.declare(UInt(64), get_target());
        reference.declare(UInt(64), get_target());
        source_ranges.declare(Float(32), get_target());
        reference_ranges.declare(Float(32), get_target());
        output.declare(output_type, get_target());
    }

    void generate() {
        const Type sample = output_type;
        const bool of_bytes = sample.bits() == 8;
        bins = sample.is_float() ? source.row_samples() : 1 << sample.bits();
        frame = y / table_rows(sample);
        row = y % table_rows(sample);
        reference_frame = (first_reference + frame) % (reference.height() / reference_channels);
        channel = min(row, curves - 1);
        reference_channel = select(grey_reference, 0, channel);

        const Expr of_source = source.read_inside()(x, frame * channels() + channel);
        const Expr of_reference =
            reference.read_inside()(x, reference_frame * reference_channels + reference_channel);
        given(x, side, y) = cast<uint32_t>(select(side == 0, of_source, of_reference));
        totals = of_bytes ? running_totals() : given;
        find_knots();

        Func table("table");
        table(x, y) =
            sample.is_float() ? float_entry() : cast(sample, select(row < curves, matched_level(), x));

        const int threads = block_threads.checked(32, 256);
        const Loops loops = schedule_rows(output.write(table), threads);
        for (Func search : {upper, lower}) {
            search.compute_at(loops.thread).bound_extent(x, 1).bound_extent(y, 1);
        }
        if (of_bytes) {
            const Var turn("turn"), thread("thread");
            for (Func stage : {given, in_group, totals}) {
                stage.compute_at(loops.block)
                    .bound(x, 0, 256)
                    .bound(side, 0, 2)
                    .bound_extent(y, 1)
                    .split(x, turn, thread, threads, TailStrategy::GuardWithIf)
                    .reorder(side, turn, thread)
                    .unroll(side)
                    .gpu_threads(thread);
            }
        }
    }

private:
    /// A scan of 256 counts, in 16 groups of 16.
    Func running_totals() {
        constexpr int group = 16;
        Expr within = cast<uint32_t>(0), before = cast<uint32_t>(0);
        for (int k = 0; k < group; ++k) {
            within += select(k <= x % group, given(x / group * group + k, side, y), 0);
        }
        in_group(x, side, y) = within;
        for (int k = 0; k < group - 1; ++k) {
            before += select(k < x / group, in_group(k * group + group - 1, side, y), 0);
        }
        Func running("running");
        running(x, side, y) = before + in_group(x, side, y);
        return running;
    }

    Expr source_through(const Expr& bin) const {
        return cast<uint64_t>(totals(clamp(bin, 0, bins - 1), 0, y));
    }
    Expr reference_through(const Expr& bin) const { return totals(clamp(bin, 0, bins - 1), 1, y); }

    /// The first bin of the reference whose running total reaches `count`, by bisection.
    Expr bin_reaching(const Expr& count, Func& search) const {
        const RDom step(0, top_bit(max(bins - 1, 1)) + 1);
        search(x, y) = Tuple(0, count);
        const Expr start = search(x, y)[0], wanted = search(x, y)[1];
        const Expr next = start + (1 << cast<uint32_t>(step.x.extent() - 1 - step));
        search(x, y) = Tuple(select(reference_through(next - 1) < wanted, next, start), wanted);
        return search(x, y)[0];
    }

    /// The share of the source through bin x is that of `rank` + `rest` / `source_total` samples of the
    /// reference. That lies between the running totals of its occupied bins `below` and `above`. No product
    /// here or in `matched_level` exceeds 62 bits.
    void find_knots() {
        source_total = max(source_through(bins - 1), 1);
        const Expr scaled = source_through(x) * cast<uint64_t>(reference_through(bins - 1));
        const Expr rank = cast<uint32_t>(scaled / source_total);
        rest = scaled - cast<uint64_t>(rank) * source_total;
        above = bin_reaching(max(rank + cast<uint32_t>(rest > 0), 1), upper);
        const Expr start = select(above > 0, reference_through(above - 1), 0);
        below = select(start > 0, bin_reaching(start, lower), above);
        past_below = cast<uint64_t>(rank - start);
        between = cast<uint64_t>(reference_through(above) - start);
    }

    /// Exact, with halves rounded up.
    Expr matched_level() const {
        const Expr twice_rise = cast<uint64_t>(2 * (above - below));
        const Expr scaled = twice_rise * past_below + twice_rise * rest / source_total;
        return below + cast<int>((scaled + between) / (2 * between));
    }

    Expr float_entry() {
        const Func own = source_ranges.read_inside(), wanted = reference_ranges.read_inside();
        const Expr along = (cast<float>(past_below) + cast<float>(rest) / cast<float>(source_total)) /
                           cast<float>(max(between, 1));
        const Expr position = (cast<float>(above - below) * along + 0.5F + below) / cast<float>(bins);
        const Expr low = wanted(reference_channel, 3 * reference_frame) * 0.5F;
        const Expr high = wanted(reference_channel, 3 * reference_frame + 1) * 0.5F;
        const Expr level = strict_float(min(low + (high - low) * position, high) * 2.0F);

        const Expr own_channel = channel_of(x, channels(), get_target());
        const Expr curve_row = frame * table_rows(Float(32)) + own_channel;
        const Expr has_curve =
            own_channel < curves && totals(bins - 1, 0, curve_row) > 0 && totals(bins - 1, 1, curve_row) > 0;
        return select(row < max_channels, level, row == max_channels,
                      select(has_curve, cast<float>(bins), -1),
                      own(own_channel, 3 * frame + select(row == max_channels + 1, 0, 2)));
    }

    Var x{"x"}, y{"y"}, side{"side"};

    /// Side 0 is the source and side 1 the reference, for row y of the tables.
    Func given{"given"}, in_group{"in_group"}, totals;
    Func upper{"upper"}, lower{"lower"};
    Expr bins, frame, row, channel, reference_frame, reference_channel;
    Expr source_total, rest, below, above, past_below, between;
};

/// `transfer`, with a table for each frame.
class TransferFrames : public VariantGenerator<TransferFrames> {
public:
    ImageInput input{"input"};
    ImageInput tables{"tables"};
    FramesOutput output{"output"};
    PointwiseParams tuning;

    void configure() {
        input.declare(input_type, get_target(), Access::words);
        tables.declare(input_type, get_target());
        output.declare(input_type);
    }

    void generate() {
        const Var x("x"), y("y"), row("row"), frame("frame");
        const Type sample = input_type;
        const Func samples = input.read(output.lead());
        const Expr channel = channel_of(x, channels(), get_target());
        Func table("table"), result("result");
        table(x, row, frame) = tables.read_inside()(x, frame * table_rows(sample) + row);
        if (sample.is_float()) {
            const auto number = [&](int which) { return table(channel, max_channels + which, frame); };
            const FloatCurve curve{number(0), number(1), number(2)};
            const Expr position = curve.position_of(samples(x, y));
            const Expr index = clamp(cast<int>(position), 0, tables.row_samples() - 2);
            result(x, y, frame) =
                curve.result_of(samples(x, y), position - cast<float>(index), table(index, channel, frame),
                                table(index + 1, channel, frame));
        } else {
            const Func levels = sample.bits() == 8 ? wide_levels(input.loads(), output.lead()) : samples;
            result(x, y, frame) = table(cast<int>(levels(x, y)), channel, frame);
        }

        const Expr frames = max(tables.height() / table_rows(sample), 1);
        const LoopLevel block = output.store(result, frames, {input.loads()}, tuning.value());
        if (sample.bits() == 8) {
            share_byte_table(table, block, tuning.block_threads);
        }
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::BinRanges, bin_ranges)
HALIDE_REGISTER_GENERATOR(bromide::halide::MatchTables, match_tables)
HALIDE_REGISTER_GENERATOR(bromide::halide::TransferFrames, transfer_frames)
