#include "common/running_sums.h"
#include "common/samples.h"
#include "scan/forms.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// Short enough for the stores of one segment to drain while the next is summed.
constexpr int segment_samples = 384;

/// Whole vectors of whole pixels.
constexpr int stripe = 24;

/// One segment's additions each wait for the last, so two are summed side by side.
constexpr int together = 2;

constexpr int segments_per_task = 64;

constexpr int short_row = 24;

/// Float sums must not depend on the number of threads.
constexpr int float_pieces = 16;

/// starts(channel, segment, y) is the sum of the row's earlier segments, for the first `count` of them.
struct SegmentStarts {
    Var i{"i"}, channel{"channel"}, segment{"segment"}, y{"y"};
    Func stripes{"stripes"}, totals{"totals"}, starts{"starts"};
    RDom along;

    SegmentStarts(const Func& values, const Expr& channels, const Expr& count)
        : along(0, segment_samples / stripe, "along") {
        stripes(i, segment, y) = cast(values.type(), 0);
        stripes(i, segment, y) += values(segment * segment_samples + along * stripe + i, y);
        const RDom pixels(0, stripe / channels, "pixels");
        totals(channel, segment, y) =
            sum(stripes(unsafe_promise_clamped(pixels * channels + channel, 0, stripe - 1), segment, y));

        const Type carry = carry_type(values.type());
        const RDom later(1, count - 1, "later");
        starts(channel, segment, y) = cast(carry, 0);
        starts(channel, later, y) =
            starts(channel, later - 1, y) + cast(carry, totals(channel, later - 1, y));
    }

    /// As a parallel pass of its own.
    void schedule() {
        const Var task("task");
        schedule_at(LoopLevel::root());
        totals.split(segment, task, segment, segments_per_task, TailStrategy::GuardWithIf).parallel(task);
    }

    void schedule_at(const LoopLevel& level) {
        starts.compute_at(level);
        totals.compute_at(level);
        stripes.compute_at(totals, segment).bound(i, 0, stripe).vectorize(i, 8).unroll(i);
        stripes.update().reorder(i, along).vectorize(i, 8).unroll(i);
    }
};

Expr rows_per_task(const Shape& shape) {
    return max(1, segment_samples * segments_per_task / shape.row_samples());
}

/// A row is cut into short segments, each summed alone from its start. That keeps float errors small, and
/// lets a consumer take a segment at a time.
Block segment_scan(const Func& values, const Shape& shape, const Target& target, RowLength length) {
    const Var x("x"), y("y"), i("i"), segment("segment");
    const Expr segments = divide_up(shape.row_samples(), segment_samples);
    SegmentStarts before(values, shape.channels, segments);

    // The pixel before the segment holds its start.
    const RDom each(0, shape.channels, "each");
    RDom walk(0, channel_period, 0, segment_samples / channel_period, "walk");
    walk.where(segment / together * together * segment_samples + walk.y * channel_period <
               shape.row_samples());
    const Expr at = walk.y * channel_period + walk.x;
    Func sums("sums"), result("scanned");
    sums(i, segment, y) = undef(values.type());
    sums(each - shape.channels, segment, y) =
        cast(values.type(), before.starts(each, min(segment, segments - 1), y));
    sums(at, segment, y) = sums(at - shape.channels, segment, y) + values(segment * segment_samples + at, y);
    result(x, y) = sums(x % segment_samples, x / segment_samples, y);

    return {result,
            {before.totals, before.starts, sums},
            [=](const Consumer& consumer, const std::vector<Func>&) mutable {
                const VarOrRVar piece = consumer.loop("piece"), within = consumer.loop("within");
                const VarOrRVar task = consumer.loop("task"), row = consumer.loop("row");
                Stage stage = consumer.stage();
                stage.split(consumer.x, piece, within, together * segment_samples, TailStrategy::GuardWithIf)
                    .vectorize(within, target.natural_vector_size(sums.type()), TailStrategy::GuardWithIf);
                if (length == RowLength::longest) {
                    stage.split(piece, task, piece, segments_per_task / together, TailStrategy::GuardWithIf)
                        .parallel(task);
                    before.schedule();
                } else {
                    // The row is still in the cache for its second reading.
                    stage.split(consumer.y, task, row, rows_per_task(shape), TailStrategy::GuardWithIf)
                        .parallel(task);
                    before.schedule_at(consumer.at(row));
                }
                sums.compute_at(consumer.at(piece)).bound(i, -max_channels, segment_samples + max_channels);
                sums.update(0).unscheduled();
                sums.bound_extent(segment, together);
                sums.update(1).reorder(segment, walk.x, walk.y).unroll(segment).unroll(walk.x);
            }};
}

/// The result carries its own sums, so reading, adding and writing overlap. A long row is cut into one
/// piece for each thread, and only what precedes the last piece is read twice.
Block self_carrying_scan(const Func& values, const Shape& shape, bool in_pieces, const Expr& threads) {
    const Var x("x"), y("y");
    const Expr samples = shape.row_samples(), all_segments = divide_up(samples, segment_samples);
    const Expr segments = divide_up(all_segments, threads);
    const Expr pieces = in_pieces ? divide_up(all_segments, segments) : 1;
    const Expr length = in_pieces ? segments * segment_samples : samples;
    SegmentStarts before(values, shape.channels, (pieces - 1) * segments + 1);

    Func result("scanned");
    result(x, y) = undef(values.type());
    const auto cell = [&](const Expr& at) { return result(unsafe_promise_clamped(at, 0, samples - 1), y); };
    RDom walk(0, length, 0, pieces, "walk");
    const Expr at = walk.y * length + walk.x, zero = cast(values.type(), 0);
    walk.where(likely(at < samples));
    const Expr start =
        in_pieces ? cast(values.type(), before.starts(min(walk.x, shape.channels - 1), walk.y * segments, y))
                  : zero;
    const Expr previous = cell(walk.y * length + max(likely(walk.x - shape.channels), 0));
    cell(at) = select(walk.x < shape.channels, start, likely(previous)) + values(at, y);

    return {result, {}, [=](const Consumer&, const std::vector<Func>&) mutable {
                const RVar step("step"), lane("lane");
                const Var task("task"), row("row");
                Stage stage = result.compute_root().update();
                if (in_pieces) {
                    before.schedule();
                    stage.allow_race_conditions().parallel(walk.y);
                } else {
                    stage.split(y, task, row, rows_per_task(shape), TailStrategy::GuardWithIf).parallel(task);
                    // Setting up a loop for each short row would cost more than the row, so go down a few.
                    const Var group("group");
                    stage.specialize(samples <= short_row)
                        .split(row, group, row, 64, TailStrategy::GuardWithIf)
                        .reorder(row, walk.x, walk.y, group);
                }
                stage.split(walk.x, step, lane, channel_period).unroll(lane);
            }};
}

}  // namespace

Block host_scan_x(const Func& values, const Shape& shape, const Target& target, RowLength length,
                  const ScanOptions& options) {
    const bool stays_accurate = values.type() == carry_type(values.type()) || length < RowLength::medium;
    return options.stored_in_full && stays_accurate
               ? self_carrying_scan(values, shape, length == RowLength::longest,
                                    values.type().is_float() ? float_pieces : options.threads)
               : segment_scan(values, shape, target, length);
}

Block host_scan_y(const Func& values, const Shape& shape, const Target& target, bool stored_in_full) {
    BandTops tops(values, shape.height, values.type());
    BandWalk walk(tops.tops, values, shape.height, stored_in_full);
    return {walk.result,
            {tops.band_totals, tops.tops, walk.sums},
            [=](const Consumer& consumer, const std::vector<Func>&) mutable {
                tops.schedule(target);
                walk.schedule(consumer, target);
            }};
}

}  // namespace bromide::halide
