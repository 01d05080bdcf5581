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

constexpr int segments_per_task = 64;

/// A row is cut into segments. Their totals give each a start, from which it is summed alone.
struct SegmentScan {
    Var i{"i"}, channel{"channel"}, segment{"segment"}, y{"y"};
    Func stripes{"stripes"}, totals{"totals"}, starts{"starts"}, sums{"sums"}, result{"scanned"};
    RDom along, walk;

    SegmentScan(const Func& values, const Shape& shape) {
        const Var x("x");
        const Expr channels = shape.channels, zero = cast(values.type(), 0);

        along = RDom(0, segment_samples / stripe, "along");
        stripes(i, segment, y) = zero;
        stripes(i, segment, y) += values(segment * segment_samples + along * stripe + i, y);
        const RDom pixels(0, stripe / channels, "pixels");
        totals(channel, segment, y) =
            sum(stripes(unsafe_promise_clamped(pixels * channels + channel, 0, stripe - 1), segment, y));

        const Type carry = carry_type(values.type());
        const RDom later(1, divide_up(shape.row_samples(), segment_samples) - 1, "later");
        starts(channel, segment, y) = cast(carry, 0);
        starts(channel, later, y) =
            starts(channel, later - 1, y) + cast(carry, totals(channel, later - 1, y));

        // The pixel before the segment holds its start.
        const RDom each(0, channels, "each");
        const Expr length = clamp(shape.row_samples() - segment * segment_samples, 0, segment_samples);
        walk = RDom(0, channel_period, 0, segment_samples / channel_period, "walk");
        walk.where(walk.y * channel_period < length);
        const Expr at = walk.y * channel_period + walk.x;
        sums(i, segment, y) = undef(values.type());
        sums(each - channels, segment, y) = cast(values.type(), starts(each, segment, y));
        sums(at, segment, y) = sums(at - channels, segment, y) + values(segment * segment_samples + at, y);
        result(x, y) = sums(x % segment_samples, x / segment_samples, y);
    }
};

void schedule_x(SegmentScan s, const Consumer& consumer, const Target& target, RowLength length) {
    const int lanes = target.natural_vector_size(s.sums.type());
    const VarOrRVar piece = consumer.loop("piece"), within = consumer.loop("within"),
                    task = consumer.loop("task");
    const VarOrRVar row = consumer.loop("row");
    Stage stage = consumer.stage();
    stage.split(consumer.x, piece, within, segment_samples, TailStrategy::GuardWithIf)
        .vectorize(within, lanes, TailStrategy::GuardWithIf);

    if (length == RowLength::longest) {
        const Var part("part");
        stage.split(piece, task, piece, segments_per_task, TailStrategy::GuardWithIf).parallel(task);
        s.starts.compute_root();
        s.totals.compute_root()
            .split(s.segment, part, s.segment, segments_per_task, TailStrategy::GuardWithIf)
            .parallel(part);
    } else {
        // The row is still in the cache for its second reading.
        stage.split(consumer.y, task, row, 32, TailStrategy::GuardWithIf).parallel(task);
        s.starts.compute_at(consumer.at(row));
        s.totals.compute_at(consumer.at(row));
    }
    s.stripes.compute_at(s.totals, s.segment).bound(s.i, 0, stripe).vectorize(s.i, 8).unroll(s.i);
    s.stripes.update().reorder(s.i, s.along).vectorize(s.i, 8).unroll(s.i);
    s.sums.compute_at(consumer.at(piece)).bound(s.i, -max_channels, segment_samples + max_channels);
    s.sums.update(0).unscheduled();
    s.sums.update(1).unroll(s.walk.x);
}

}  // namespace

Block host_scan_x(const Func& values, const Shape& shape, const Target& target, RowLength length) {
    const SegmentScan s(values, shape);
    return {
        s.result,
        {s.stripes, s.totals, s.starts, s.sums},
        [=](const Consumer& consumer, const std::vector<Func>&) { schedule_x(s, consumer, target, length); }};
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
