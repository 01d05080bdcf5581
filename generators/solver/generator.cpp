#include <bromide/detail/solver_state.h>

#include <cstddef>

#include "common/planes.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;
namespace solver = detail::solver;
using solver::dot_count;
using solver::Scalars;

namespace {

Expr field(PlaneInput& scalars, std::size_t offset) {
    return inside(scalars)(static_cast<int>(offset / sizeof(float)), 0);
}

Expr unrolled_sum(int count, const std::function<Expr(int)>& term) {
    Expr total = term(0);
    for (int i = 1; i < count; ++i) {
        total += term(i);
    }
    return total;
}

}  // namespace

/// Turns the tensors to a cell's diagonals, where its flux takes the fewest operations. The output is one
/// larger each way, and zero for the cells that do not exist.
class CellWeights : public VariantGenerator<CellWeights> {
public:
    PlaneInput d11{"d11"}, d12{"d12"}, d22{"d22"};
    PlaneInput scale{"scale"};
    Input<float> factor{"factor"};
    PlaneOutput weights{"weights", 3};
    BlockThreads block_threads;

    void generate() {
        const Var x("x"), y("y");
        const Expr a = extended(d11)(x, y), b = extended(d12)(x, y), c = extended(d22)(x, y);
        const Expr exists = x > 0 && x < scale.width() && y > 0 && y < scale.height();
        const Expr quarter = select(exists, extended(scale)(x, y) * (factor / 4), 0);
        Func turned("turned");
        turned(x, y) = {quarter * (a + c + 2 * b), quarter * (a - c), quarter * (a + c - 2 * b)};
        schedule_plane(weights.write(turned), get_target(), block_threads);
    }
};

/// One iteration of conjugate gradients in one pass over the planes; solver_state.h has the recurrence. Only
/// v may be updated in place.
class SolverPass : public VariantGenerator<SolverPass> {
public:
    PlaneInput scalars{"scalars"};
    PlaneInput falling{"falling"}, mixed{"mixed"}, rising{"rising"};  ///< The weights of a cell's diagonals.
    PlaneInput v{"v"}, p{"p"}, q{"q"}, last_p{"last_p"};
    PlaneOutput vectors{"vectors", 3};
    PlaneOutput dots{"dots"};
    BlockThreads block_threads;

    void generate() {
        const Expr old_p = near(p, x, y);
        const Expr r = old_p - field(scalars, offsetof(Scalars, last_beta)) * near(last_p, x, y) -
                       field(scalars, offsetof(Scalars, alpha)) * near(q, x, y);
        direction(x, y) = {r + field(scalars, offsetof(Scalars, beta)) * old_p, r};
        // v could be left to the final stores, but a GPU would then wait for its loads one row at a time.
        product(x, y) = {field(scalars, offsetof(Scalars, identity)) * direction(x, y)[0] + divergence(),
                         own(v, x, y) + field(scalars, offsetof(Scalars, advance)) * own(p, x, y)};

        Func next("next");
        next(x, y) = {product(x, y)[1], direction(x, y)[0], product(x, y)[0]};
        const Func stage = vectors.write(next);
        tie_shapes(stage);
        on_gpu() ? sum_and_schedule_gpu(stage) : sum_and_schedule_host(stage);
    }

private:
    void tie_shapes(const Func& stage) {
        // Planes of one size have one stride, and saying so spares the GPU most of its index arithmetic.
        for (PlaneInput* vector : {&p, &q, &last_p}) {
            vector->dim(1).set_stride(v.dim(1).stride());
        }
        for (PlaneInput* weight : {&mixed, &rising}) {
            weight->dim(1).set_stride(falling.dim(1).stride());
        }
        for (OutputImageParam vector : stage.output_buffers()) {
            vector.dim(1).set_stride(v.dim(1).stride());
        }
        // Tiles are counted from the inputs' size.
        stage.output_buffers()[0].dim(0).set_extent(v.width()).dim(1).set_extent(v.height());
    }

    /// Beyond the image a vector may have any finite value, since the weights that meet it are 0.
    Expr near(PlaneInput& vector, const Expr& column, const Expr& row) {
        return inside(vector)(clamp(likely(column), 0, v.width() - 1), clamp(row, 0, v.height() - 1));
    }

    /// For what only the image's own pixels read. A GPU also computes those that fill up a tile.
    Expr own(PlaneInput& plane, const Expr& column, const Expr& row, int margin = 0) {
        return on_gpu()
                   ? inside(plane)(min(column, v.width() - 1 + margin), min(row, v.height() - 1 + margin))
                   : inside(plane)(column, row);
    }

    /// K p, gathered from the four cells around a pixel. A cell is named for its bottom right corner.
    Expr divergence() {
        const auto weight = [&](PlaneInput& plane) { return own(plane, x, y, 1); };
        const Expr down = direction(x, y)[0] - direction(x - 1, y - 1)[0];
        const Expr up = direction(x, y - 1)[0] - direction(x - 1, y)[0];
        Func a("a"), b("b");
        a(x, y) = weight(falling) * down + weight(mixed) * up;
        b(x, y) = weight(mixed) * down + weight(rising) * up;
        return a(x, y) - a(x + 1, y + 1) + b(x, y + 1) - b(x + 1, y);
    }

    /// Adds a pixel's terms to the dot products in `sums`, if it is `counted`.
    void accumulate(FuncRef sums, const Expr& column, const Expr& row, const Expr& counted) {
        const auto term = [&](const Expr& value) { return select(counted, value, 0); };
        const Expr new_p = direction(column, row)[0], r = term(direction(column, row)[1]);
        const Expr new_q = term(product(column, row)[0]);
        sums += Tuple(r * r, new_p * new_q, r * new_q, new_q * new_q);
    }

    /// Row by row, with the three rows of the direction that a product reads sliding along in the cache.
    void sum_and_schedule_host(Func stage) {
        constexpr int lanes = 16, rows_per_task = 32;
        const Var lane("lane"), task("task"), row("row");
        RDom step(0, divide_up(v.width(), lanes), "step");
        const Expr column = step * lanes + lane;
        step.where(likely(column < v.width()));
        Func partial("partial"), totals("totals");
        partial(lane, y) = Tuple(std::vector<Expr>(dot_count, 0.0F));
        accumulate(partial(lane, y), unsafe_promise_clamped(column, 0, v.width() - 1), y, cast<bool>(1));

        const RDom each(0, lanes, "each");
        totals(x, y) = sum(mux(x, Tuple(partial(each, y))));
        Func row_dots = dots.write(totals);
        row_dots.output_buffers()[0].dim(0).set_extent(dot_count).dim(1).set_extent(v.height());

        const int vector = natural_vector_size<float>();
        for (Func output : {stage, row_dots}) {
            output.split(y, task, row, rows_per_task, TailStrategy::GuardWithIf).parallel(task);
        }
        stage.vectorize(x, vector, TailStrategy::GuardWithIf);
        row_dots.unroll(x).compute_with(stage, row);
        partial.compute_at(stage, row).vectorize(lane).update().reorder(lane, step).vectorize(lane);
        product.compute_at(stage, row).hoist_storage(stage, task);
        product.vectorize(x, vector, TailStrategy::GuardWithIf);
        direction.store_at(stage, task).compute_at(stage, row).fold_storage(y, 4);
        direction.vectorize(x, vector, TailStrategy::GuardWithIf);
    }

    /// For CUDA and OpenCL. A block keeps its tile's direction and product in shared memory, from where it
    /// both stores and sums them. A thread takes a column of pixels, which share most of their loads.
    void sum_and_schedule_gpu(Func stage) {
        constexpr int width = solver::gpu_tile_width, height = solver::gpu_tile_height;
        constexpr int most_threads = 256, folds = 16;
        const int threads = block_threads.checked(width, most_threads), rows = height / (threads / width);
        const Var across("across"), down("down"), layer("layer"), thread("thread");
        const Var column("column"), group("group"), row("row"), dot("dot");

        const RDom taken(0, rows, "taken");
        const Expr at_x = across * width + thread % width;
        const Expr at_y = down * height + thread / width * rows + taken;
        Func running("running"), partial("partial"), folded("folded"), totals("totals");
        running(thread, across, down) = Tuple(std::vector<Expr>(dot_count, 0.0F));
        accumulate(running(thread, across, down), at_x, at_y, at_x < v.width() && at_y < v.height());
        partial(thread, dot, across, down) = mux(dot, Tuple(running(thread, across, down)));
        folded(thread, across, down) = unrolled_sum(threads / folds, [&](int i) {
            return partial(thread % folds + i * folds, thread / folds, across, down);
        });
        totals(x, y) =
            unrolled_sum(folds, [&](int i) { return folded(x % dot_count * folds + i, x / dot_count, y); });
        Func tile_dots = dots.write(totals);
        tile_dots.output_buffers()[0].dim(0).set_extent(divide_up(v.width(), width) * dot_count);
        tile_dots.output_buffers()[0].dim(1).set_extent(divide_up(v.height(), height));

        stage.tile(x, y, across, down, column, row, width, height, TailStrategy::GuardWithIf)
            .split(row, group, row, rows)
            .reorder(row, column, group)
            .fuse(column, group, thread)
            .unroll(row);
        tile_dots.tile(x, y, across, down, thread, row, dot_count, 1, TailStrategy::RoundUp)
            .reorder(row, thread);
        // CUDA limits the second block index to 65535. Fusing it with the first would make Halide take a
        // whole row of tiles for a block's bounds, so the rest goes to the third.
        const Expr tiles_down = divide_up(v.height(), height);
        const Expr per_layer = divide_up(tiles_down, divide_up(tiles_down, 65535));
        for (Func output : {stage, tile_dots}) {
            output.split(down, layer, down, per_layer, TailStrategy::GuardWithIf);
            output.gpu_blocks(across, down, layer).gpu_threads(thread).never_partition_all();
        }
        tile_dots.compute_with(stage, across);

        const LoopLevel tile(stage, across);
        direction.compute_at(tile)
            .bound_extent(x, width + 2)
            .bound_extent(y, height + 2)
            .fuse(x, y, thread)
            .split(thread, row, thread, threads, TailStrategy::ShiftInwards)
            .reorder(row, thread)
            .unroll(row);
        // A device that allows fewer threads may lack the shared memory too, so it works the product out
        // twice.
        if (threads == most_threads) {
            product.compute_at(tile)
                .bound_extent(x, width)
                .bound_extent(y, height)
                .split(y, group, row, rows)
                .reorder(row, x, group)
                .fuse(x, group, thread)
                .unroll(row)
                .gpu_threads(thread)
                .never_partition_all();
        }
        running.compute_at(partial, thread).update().unroll(taken);
        partial.compute_at(tile)
            .bound(thread, 0, threads)
            .bound(dot, 0, dot_count)
            .reorder(dot, thread)
            .unroll(dot);
        folded.compute_at(tile).bound(thread, 0, folds * dot_count);
        for (Func by_tile : {partial, folded}) {
            by_tile.bound_extent(across, 1).bound_extent(down, 1);
        }
        for (Func shared : {direction, partial, folded}) {
            shared.gpu_threads(thread).never_partition_all();
        }
    }

    Var x{"x"}, y{"y"};
    Func direction{"direction"};  ///< The new p and r.
    Func product{"product"};      ///< The new q and v.
};

/// Adds up a pass's dot products, in a fixed order, and derives the next pass's scalars.
class SolverScalars : public VariantGenerator<SolverScalars> {
public:
    PlaneInput dots{"dots"};  ///< Seen as one row.
    PlaneInput last{"last"};
    PlaneOutput next{"next"};
    BlockThreads block_threads{128};

    void generate() {
        constexpr int part_count = 4096, fold_count = 128;
        const Var x("x"), y("y");
        const RDom round(0, divide_up(dots.width(), part_count), "round");
        const Expr source = round * part_count + x;
        Func parts("parts"), folded("folded"), totals("totals"), scalars("scalars");
        parts(x) = sum(select(source < dots.width(), extended(dots)(source, 0), 0));
        folded(x) = unrolled_sum(part_count / fold_count, [&](int i) { return parts(x + i * fold_count); });
        totals(x) = unrolled_sum(fold_count / dot_count, [&](int i) { return folded(x + i * dot_count); });

        // The next r.r is predicted by expanding |r - alpha q|^2, so that no pass has to wait for it. The
        // pass then measures it, which keeps errors from building up (Chen and Carson's
        // predict-and-recompute).
        const Expr rr = totals(0), pq = totals(1), rq = totals(2), qq = totals(3);
        const Expr alpha = rr / pq, beta = max(1 + (alpha * qq - 2 * rq) / pq, 0);
        scalars(x, y) = mux(x, {alpha, alpha, beta, field(last, offsetof(Scalars, beta)), 1.0F, rr, pq});

        Func stage = next.write(scalars);
        stage.bound(x, 0, static_cast<int>(sizeof(Scalars) / sizeof(float))).bound(y, 0, 1);
        parts.compute_root();
        folded.compute_at(stage, y);
        totals.compute_at(stage, y);
        if (on_gpu()) {
            const Var block("block"), turn("turn"), thread("thread");
            const int threads = block_threads.checked(64, fold_count);
            parts.gpu_tile(x, block, thread, threads);
            stage.gpu_blocks(y).gpu_threads(x);
            folded.split(x, turn, thread, threads).reorder(turn, thread).gpu_threads(thread);
            totals.gpu_threads(x);
        } else {
            parts.vectorize(x, natural_vector_size<float>());
        }
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::CellWeights, cell_weights)
HALIDE_REGISTER_GENERATOR(bromide::halide::SolverPass, solver_pass)
HALIDE_REGISTER_GENERATOR(bromide::halide::SolverScalars, solver_scalars)
