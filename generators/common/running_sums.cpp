#include "common/running_sums.h"

#include "common/samples.h"

namespace bromide::halide {

using namespace Halide;

Shifted::Shifted(const Func& input, const Shape& shape, const Expr& right, const Expr& down)
    : shape_(shape), right_(right), down_(down) {
    const Var x("x"), y("y");
    const Expr last_x = shape.row_samples() - 1, last_y = shape.height - 1;
    const Expr nearest = input(clamp(likely(x - right), 0, last_x), clamp(y - down, 0, last_y));
    anywhere(x, y) = select(x < right || y < down, cast(input.type(), 0), likely(nearest));
    inside(x, y) =
        input(unsafe_promise_clamped(x - right, 0, last_x), unsafe_promise_clamped(y - down, 0, last_y));
}

Expr Shifted::covers(const Expr& x, const Expr& y, const Expr& width, const Expr& height) const {
    // One unsigned comparison tests both ends. Given two signed ones, Halide would prove the promises in
    // `inside` and drop them, and a later pass would then report that the input is read out of bounds.
    const auto fits = [](const Expr& start, const Expr& length, const Expr& size) {
        return cast<uint32_t>(start) < cast<uint32_t>(max(size - length + 1, 0));
    };
    return fits(x - right_, width, shape_.row_samples()) && fits(y - down_, height, shape_.height);
}

GpuCarries::GpuCarries(const Func& values, const Expr& count, const CarryShape& shape,
                       const std::string& name)
    : shape(shape), part_totals(name + "_parts"), loaded(name + "_loaded"), before(name) {
    const Expr batches = divide_up(count, shape.parts * shape.batch), length = batches * shape.batch;
    const auto value = [&](const Expr& m) { return values(a, clamp(m, 0, count - 1), b); };
    const Expr zero = cast(values.type(), 0);

    within_part = RDom(0, shape.batch, 0, batches, "within_part");
    part_totals(a, part, b) = zero;
    part_totals(a, part, b) += value(part * length + within_part.y * shape.batch + within_part.x);

    walk = RDom(0, shape.batch, 0, batches, 0, divide_up(count, length), "walk");
    Expr start = zero;
    for (int earlier = 0; earlier < shape.parts - 1; ++earlier) {
        start += select(earlier < walk.z, part_totals(a, earlier, b), zero);
    }
    const Expr first = walk.z * length, step = walk.y * shape.batch + walk.x;
    loaded(a, n, b) = value(n - 1);
    before(a, n, b) = undef(values.type());
    before(a, first + step, b) =
        select(step == 0, start, before(a, first + max(step - 1, 0), b) + loaded(a, first + step, b));
}

void GpuCarries::schedule() {
    const Var group("group"), line("line"), block("block");
    before.compute_root()
        .update()
        .allow_race_conditions()
        .split(a, group, line, shape.lines, TailStrategy::GuardWithIf)
        .reorder({walk.x, walk.y, line, walk.z, group, b})
        .fuse(group, b, block)
        .gpu_blocks(block)
        .gpu_threads(line, walk.z)
        .unroll(walk.x)
        .never_partition_all();
    // Left inline, each load might wait for the store before it.
    loaded.compute_at(before, walk.y).bound_extent(n, shape.batch).unroll(n);
    part_totals.in()
        .compute_at(before, block)
        .bound_storage(a, shape.lines)
        .gpu_threads(a, part)
        .never_partition_all();
    part_totals.compute_at(part_totals.in(), a).update().unroll(within_part.x).never_partition_all();
}

BandTops::BandTops(const Func& values, const Expr& height, Type sum_type) {
    // The narrowest type that holds a band of samples makes the widest vectors.
    const Type type = values.type();
    const Type band_type = type.is_uint() && type.bits() * 2 < sum_type.bits() ? type.widen() : sum_type;
    constexpr int together = 8;
    rows = RDom(0, band_rows / together, "rows");
    Expr some_rows = cast(band_type, 0);
    for (int row = 1; row <= together; ++row) {
        some_rows += cast(band_type, values(x, (band - 1) * band_rows + rows * together + row));
    }
    band_totals(x, band) = cast(band_type, 0);
    band_totals(x, band) += some_rows;

    const Type carry = carry_type(sum_type);
    later_bands = RDom(1, divide_up(height, band_rows) - 1, "later_bands");
    tops(x, band) = cast(carry, select(band == 0, cast(band_type, values(x, 0)), band_totals(x, band)));
    tops(x, later_bands) += tops(x, later_bands - 1);
}

void BandTops::schedule(const Target& target) {
    const Var piece("piece"), within("within");
    const int lanes = target.natural_vector_size(band_totals.type());
    tops.compute_root().parallel(band).vectorize(x, lanes, TailStrategy::GuardWithIf);
    tops.update()
        .split(x, piece, within, 2048, TailStrategy::GuardWithIf)
        .reorder(within, later_bands, piece)
        .vectorize(within, target.natural_vector_size(tops.type()), TailStrategy::GuardWithIf)
        .parallel(piece);
    band_totals.compute_at(tops, band).vectorize(x, lanes);
    band_totals.update().reorder(x, rows).vectorize(x, lanes);
}

BandWalk::BandWalk(const Func& first_rows, const Func& steps, const Expr& height, bool stored_in_full)
    : stored_in_full(stored_in_full) {
    constexpr int band_rows = BandTops::band_rows;
    const Var y("y");
    const Type type = steps.type();
    if (stored_in_full) {
        const auto inside = [&](const Expr& row) { return unsafe_promise_clamped(row, 0, height - 1); };
        starts = RDom(0, divide_up(height, band_rows), "starts");
        rows = RDom(1, band_rows - 1, 0, divide_up(height, band_rows), "rows");
        const Expr row = rows.y * band_rows + rows.x;
        rows.where(row < height);
        sums(x, y) = undef(type);
        sums(x, inside(starts * band_rows)) = cast(type, first_rows(x, starts));
        sums(x, inside(row)) = sums(x, inside(row - 1)) + steps(x, row);
        result = sums;
    } else {
        rows = RDom(1, band_rows - 1, "rows");
        sums(x, y, band) = undef(type);
        sums(x, 0, band) = cast(type, first_rows(x, band));
        sums(x, rows.x, band) = sums(x, rows.x - 1, band) + steps(x, band * band_rows + rows.x);
        result(x, y) = sums(x, y % band_rows, y / band_rows);
    }
}

BandWalk::Loops BandWalk::schedule(const Consumer& consumer, const Target& target) {
    const int lanes = target.natural_vector_size(sums.type());
    if (stored_in_full) {
        sums.compute_root();
        sums.update(0).allow_race_conditions().reorder(x, starts.x).parallel(starts.x);
        sums.update(1).allow_race_conditions().reorder(x, rows.x, rows.y).parallel(rows.y);
    } else {
        const VarOrRVar task = consumer.loop("task"), row = consumer.loop("row");
        consumer.stage()
            .split(consumer.y, task, row, BandTops::band_rows, TailStrategy::GuardWithIf)
            .parallel(task)
            .vectorize(consumer.x, lanes, TailStrategy::GuardWithIf);
        sums.compute_at(consumer.at(task)).update(1).reorder(x, rows.x);
    }
    sums.update(0).vectorize(x, lanes, TailStrategy::GuardWithIf);
    sums.update(1).vectorize(x, lanes, TailStrategy::GuardWithIf);
    return {stored_in_full ? LoopLevel(sums, starts.x) : consumer.at(consumer.loop("task")),
            LoopLevel(sums, rows.x)};
}

}  // namespace bromide::halide
