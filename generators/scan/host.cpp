// The scans on the host. Along x, a first pass totals short segments of a row, and a scan of those totals
// gives the sum that any segment starts from. The pieces of a row are then independent, and threads can take
// one each. Along y the same is done with bands of rows, in vectors of columns.

#include "common/running_sums.h"
#include "common/samples.h"
#include "scan/backends.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// Short enough for the stores of one segment to drain while the next is summed.
constexpr int segment_samples = 384;

/// A segment is totalled this many samples at a time, which are whole vectors and also whole pixels.
constexpr int stripe = 24;

/// Each addition in a segment waits for the one before it, so this many segments are summed side by side.
constexpr int together = 2;

constexpr int segments_per_task = 64;

/// In samples. Up to this length, setting up the loop over a row would cost more than summing the row.
constexpr int short_row = 24;

/// A row of floats is always cut into this many pieces, so that its rounding does not depend on the threads.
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

Expr segments_in(const Shape& shape) {
    return divide_up(shape.row_samples(), segment_samples);
}

Expr rows_per_task(const Shape& shape) {
    return max(1, segment_samples * segments_per_task / shape.row_samples());
}

/// A row is cut into short segments, and each is summed on its own from the sum that it starts with. That
/// keeps the errors of floats small, and lets a consumer take one segment at a time.
struct SegmentScan {
    Var x{"x"}, y{"y"}, i{"i"}, segment{"segment"};
    SegmentStarts before;
    Func sums{"sums"}, result{"scanned"};
    RDom walk;

    SegmentScan(const Func& values, const Shape& shape)
        : before(values, shape.channels, segments_in(shape)),
          walk(0, channel_period, 0, segment_samples / channel_period, "walk") {
        walk.where(segment / together * together * segment_samples + walk.y * channel_period <
                   shape.row_samples());
        const Expr at = walk.y * channel_period + walk.x;

        // The sum that a segment starts with is stored as an extra pixel before it.
        const RDom each(0, shape.channels, "each");
        sums(i, segment, y) = undef(values.type());
        sums(each - shape.channels, segment, y) =
            cast(values.type(), before.starts(each, min(segment, segments_in(shape) - 1), y));
        sums(at, segment, y) =
            sums(at - shape.channels, segment, y) + values(segment * segment_samples + at, y);
        result(x, y) = sums(x % segment_samples, x / segment_samples, y);
    }
};

/// Tasks take segments of one row if rows are `longest`, and otherwise whole rows.
void schedule_segments(SegmentScan s, const Consumer& consumer, const Shape& shape, const Target& target,
                       RowLength length) {
    const VarOrRVar piece = consumer.loop("piece"), within = consumer.loop("within");
    const VarOrRVar task = consumer.loop("task"), row = consumer.loop("row");
    Stage stage = consumer.stage();
    stage.split(consumer.x, piece, within, together * segment_samples, TailStrategy::GuardWithIf)
        .vectorize(within, target.natural_vector_size(s.sums.type()), TailStrategy::GuardWithIf);
    if (length == RowLength::longest) {
        stage.split(piece, task, piece, segments_per_task / together, TailStrategy::GuardWithIf)
            .parallel(task);
        s.before.schedule();
    } else {
        // A row is totalled just before it is summed, so the second reading finds it in the cache.
        stage.split(consumer.y, task, row, rows_per_task(shape), TailStrategy::GuardWithIf).parallel(task);
        s.before.schedule_at(consumer.at(row));
    }
    s.sums.compute_at(consumer.at(piece)).bound(s.i, -max_channels, segment_samples + max_channels);
    s.sums.update(0).unscheduled();
    s.sums.bound_extent(s.segment, together);
    s.sums.update(1).reorder(s.segment, s.walk.x, s.walk.y).unroll(s.segment).unroll(s.walk.x);
}

Block segment_scan(const Func& values, const Shape& shape, const Target& target, RowLength length) {
    const SegmentScan s(values, shape);
    return {s.result,
            {s.before.totals, s.before.starts, s.sums},
            [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_segments(s, consumer, shape, target, length);
            }};
}

/// A task takes one piece of a row, after a parallel pass has found the sums that the pieces start with.
void schedule_pieces(Func result, const RDom& walk, SegmentStarts before) {
    const RVar step("step"), lane("lane");
    Stage stage = result.compute_root().update();
    before.schedule();
    stage.allow_race_conditions().parallel(walk.y);
    stage.split(walk.x, step, lane, channel_period).unroll(lane);
}

/// A task takes whole rows. If they are short, the innermost loop goes down a group of rows.
void schedule_whole_rows(Func result, const RDom& walk, const Shape& shape) {
    const RVar step("step"), lane("lane");
    const Var y = result.args().at(1), task("task"), row("row"), group("group");
    Stage stage = result.compute_root().update();
    stage.split(y, task, row, rows_per_task(shape), TailStrategy::GuardWithIf).parallel(task);
    stage.specialize(shape.row_samples() <= short_row)
        .split(row, group, row, 64, TailStrategy::GuardWithIf)
        .reorder(row, walk.x, walk.y, group);
    stage.split(walk.x, step, lane, channel_period).unroll(lane);
}

/// For a result that is stored in full. Each sum is the result's own previous pixel plus the input, so one
/// loop reads, adds and writes. With `in_pieces`, a row is cut into a piece for each thread, and the pieces
/// before the last are read twice.
Block self_carrying_scan(const Func& values, const Shape& shape, bool in_pieces, const Expr& threads) {
    const Var x("x"), y("y");
    const Expr samples = shape.row_samples(), all_segments = segments_in(shape);
    const Expr segments = divide_up(all_segments, threads);
    const Expr pieces = in_pieces ? divide_up(all_segments, segments) : 1;
    const Expr length = in_pieces ? segments * segment_samples : samples;
    const SegmentStarts before(values, shape.channels, (pieces - 1) * segments + 1);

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

    return {result, {}, [=](const Consumer&, const std::vector<Func>&) {
                in_pieces ? schedule_pieces(result, walk, before) : schedule_whole_rows(result, walk, shape);
            }};
}

void schedule_bands(BandTops tops, BandWalk walk, const Consumer& consumer, const Target& target) {
    tops.schedule(target);
    walk.schedule(consumer, target);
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
    const BandTops tops(values, shape.height, values.type());
    const BandWalk walk(tops.tops, values, shape.height, stored_in_full);
    return {walk.result,
            {tops.band_totals, tops.tops, walk.sums},
            [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_bands(tops, walk, consumer, target);
            }};
}

}  // namespace bromide::halide
