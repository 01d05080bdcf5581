// definition.h has the operator K. Smoothing solves (I + K) v = u by conjugate gradients, and
// runtime/ops/solver.cpp runs the loop.
//
// The tensors are first restated along each cell's two diagonals, where the flux takes fewer operations. One
// iteration is then one pass over the planes, which updates the vectors, applies K, and sums the dot products
// of each tile. A small pipeline adds up those sums, and derives the step lengths of the next pass.

#include <bromide/detail/pipeline_constants.h>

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

/// Restates each cell's tensor along the cell's diagonals. The output is one pixel larger each way than the
/// image, and is zero for the cells that do not exist.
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

/// One iteration of conjugate gradients in one pass over the planes; pipeline_constants.h has the recurrence.
/// Only v may be updated in place.
class SolverPass : public VariantGenerator<SolverPass> {
public:
    PlaneInput scalars{"scalars"};
    PlaneInput falling{"falling"}, mixed{"mixed"}, rising{"rising"};  ///< The weights of a cell's diagonals.
    PlaneInput v{"v"}, p{"p"}, q{"q"}, last_p{"last_p"};
    PlaneOutput vectors{"vectors", 3};
    PlaneOutput dots{"dots"};
    BlockThreads block_threads;

    void generate() {
        const Expr old_p = with_edges(p, x, y);
        const Expr r = old_p - field(scalars, offsetof(Scalars, last_beta)) * with_edges(last_p, x, y) -
                       field(scalars, offsetof(Scalars, alpha)) * with_edges(q, x, y);
        direction(x, y) = {r + field(scalars, offsetof(Scalars, beta)) * old_p, r};
        // The new v is worked out in this stage too. If that were left to the final stores, a GPU would wait
        // for v's loads one row at a time.
        product(x, y) = {
            field(scalars, offsetof(Scalars, identity)) * direction(x, y)[0] + divergence(),
            within_image(v, x, y) + field(scalars, offsetof(Scalars, advance)) * within_image(p, x, y)};

        Func next("next");
        next(x, y) = {product(x, y)[1], direction(x, y)[0], product(x, y)[0]};
        const Func stage = vectors.write(next);
        tie_shapes(stage);
        if (on_gpu()) {
            schedule_gpu(stage, dots_of_tiles());
        } else {
            schedule_host(stage, dots_of_rows());
        }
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
    Expr with_edges(PlaneInput& vector, const Expr& column, const Expr& row) {
        return inside(vector)(clamp(likely(column), 0, v.width() - 1), clamp(row, 0, v.height() - 1));
    }

    /// Reads a plane that no pixel of the image reads out of bounds. A GPU still needs a clamp, because it
    /// also computes the pixels that fill up the last tiles.
    Expr within_image(PlaneInput& plane, const Expr& column, const Expr& row, int margin = 0) {
        return on_gpu()
                   ? inside(plane)(min(column, v.width() - 1 + margin), min(row, v.height() - 1 + margin))
                   : inside(plane)(column, row);
    }

    /// K p, gathered from the four cells around a pixel. A cell is named for its bottom right corner.
    Expr divergence() {
        const auto weight = [&](PlaneInput& plane) { return within_image(plane, x, y, 1); };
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

    /// The stages that sum the dot products on the host: first in each lane of a vector, then across the
    /// lanes.
    struct RowDots {
        static constexpr int lanes = 16;
        Var lane{"lane"};
        RDom step;
        Func partial{"partial"}, stored;
    };

    RowDots dots_of_rows() {
        RowDots sums;
        sums.step = RDom(0, divide_up(v.width(), RowDots::lanes), "step");
        const Expr column = sums.step * RowDots::lanes + sums.lane;
        sums.step.where(likely(column < v.width()));
        sums.partial(sums.lane, y) = Tuple(std::vector<Expr>(dot_count, 0.0F));
        accumulate(sums.partial(sums.lane, y), unsafe_promise_clamped(column, 0, v.width() - 1), y,
                   cast<bool>(1));

        const RDom each(0, RowDots::lanes, "each");
        Func totals("totals");
        totals(x, y) = sum(mux(x, Tuple(sums.partial(each, y))));
        sums.stored = dots.write(totals);
        sums.stored.output_buffers()[0].dim(0).set_extent(dot_count).dim(1).set_extent(v.height());
        return sums;
    }

    /// Works row by row. A row of the product reads three rows of the direction, which stay in the cache.
    void schedule_host(Func stage, RowDots sums) {
        constexpr int rows_per_task = 32;
        const Var task("task"), row("row");
        const int vector = natural_vector_size<float>();
        for (Func output : {stage, sums.stored}) {
            output.split(y, task, row, rows_per_task, TailStrategy::GuardWithIf).parallel(task);
        }
        stage.vectorize(x, vector, TailStrategy::GuardWithIf);
        sums.stored.unroll(x).compute_with(stage, row);
        sums.partial.compute_at(stage, row).vectorize(sums.lane);
        sums.partial.update().reorder(sums.lane, sums.step).vectorize(sums.lane);
        product.compute_at(stage, row).hoist_storage(stage, task);
        product.vectorize(x, vector, TailStrategy::GuardWithIf);
        direction.store_at(stage, task).compute_at(stage, row).fold_storage(y, 4);
        direction.vectorize(x, vector, TailStrategy::GuardWithIf);
    }

    /// The stages that sum the dot products on a GPU. Each thread sums its own pixels in `running`, and
    /// shares them in `partial`. `folded` adds those up in `folds` groups, and `stored` adds up the groups.
    struct TileDots {
        static constexpr int width = solver::gpu_tile_width, height = solver::gpu_tile_height;
        static constexpr int most_threads = 256, folds = 16;
        int threads, rows;
        Var across{"across"}, down{"down"}, thread{"thread"}, dot{"dot"};
        RDom taken;
        Func running{"running"}, partial{"partial"}, folded{"folded"}, stored;

        explicit TileDots(int threads)
            : threads(threads), rows(height / (threads / width)), taken(0, rows, "taken") {}
    };

    TileDots dots_of_tiles() {
        constexpr int width = TileDots::width, height = TileDots::height, folds = TileDots::folds;
        TileDots sums(block_threads.checked(width, TileDots::most_threads));
        const Var &across = sums.across, &down = sums.down, &thread = sums.thread;
        const Expr at_x = across * width + thread % width;
        const Expr at_y = down * height + thread / width * sums.rows + sums.taken;
        sums.running(thread, across, down) = Tuple(std::vector<Expr>(dot_count, 0.0F));
        accumulate(sums.running(thread, across, down), at_x, at_y, at_x < v.width() && at_y < v.height());
        sums.partial(thread, sums.dot, across, down) =
            mux(sums.dot, Tuple(sums.running(thread, across, down)));
        sums.folded(thread, across, down) = unrolled_sum(sums.threads / folds, [&](int i) {
            return sums.partial(thread % folds + i * folds, thread / folds, across, down);
        });

        Func totals("totals");
        totals(x, y) = unrolled_sum(
            folds, [&](int i) { return sums.folded(x % dot_count * folds + i, x / dot_count, y); });
        sums.stored = dots.write(totals);
        sums.stored.output_buffers()[0].dim(0).set_extent(divide_up(v.width(), width) * dot_count);
        sums.stored.output_buffers()[0].dim(1).set_extent(divide_up(v.height(), height));
        return sums;
    }

    /// For CUDA and OpenCL. A block keeps its tile's direction and product in shared memory, from where it
    /// both stores and sums them. A thread takes a column of pixels, which share most of their loads.
    void schedule_gpu(Func stage, TileDots sums) {
        constexpr int width = TileDots::width, height = TileDots::height;
        const int threads = sums.threads, rows = sums.rows;
        const Var &across = sums.across, &down = sums.down, &thread = sums.thread, &dot = sums.dot;
        const Var layer("layer"), column("column"), group("group"), row("row");

        stage.tile(x, y, across, down, column, row, width, height, TailStrategy::GuardWithIf)
            .split(row, group, row, rows)
            .reorder(row, column, group)
            .fuse(column, group, thread)
            .unroll(row);
        sums.stored.tile(x, y, across, down, thread, row, dot_count, 1, TailStrategy::RoundUp)
            .reorder(row, thread);
        // CUDA limits the second block index to 65535. Fusing it with the first would make Halide take a
        // whole row of tiles for a block's bounds, so the rest goes to the third.
        const Expr tiles_down = divide_up(v.height(), height);
        const Expr per_layer = divide_up(tiles_down, divide_up(tiles_down, 65535));
        for (Func output : {stage, sums.stored}) {
            output.split(down, layer, down, per_layer, TailStrategy::GuardWithIf);
            output.gpu_blocks(across, down, layer).gpu_threads(thread).never_partition_all();
        }
        sums.stored.compute_with(stage, across);

        const LoopLevel tile(stage, across);
        direction.compute_at(tile)
            .bound_extent(x, width + 2)
            .bound_extent(y, height + 2)
            .fuse(x, y, thread)
            .split(thread, row, thread, threads, TailStrategy::ShiftInwards)
            .reorder(row, thread)
            .unroll(row);
        // A device that allows fewer threads may lack the shared memory too. There the product is not kept,
        // and is worked out once for the stores and again for the sums.
        if (threads == TileDots::most_threads) {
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
        sums.running.compute_at(sums.partial, thread).update().unroll(sums.taken);
        sums.partial.compute_at(tile)
            .bound(thread, 0, threads)
            .bound(dot, 0, dot_count)
            .reorder(dot, thread)
            .unroll(dot);
        sums.folded.compute_at(tile).bound(thread, 0, TileDots::folds * dot_count);
        for (Func by_tile : {sums.partial, sums.folded}) {
            by_tile.bound_extent(across, 1).bound_extent(down, 1);
        }
        for (Func shared : {direction, sums.partial, sums.folded}) {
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
        const RDom round(0, divide_up(dots.width(), part_count), "round");
        const Expr source = round * part_count + x;
        parts(x) = sum(select(source < dots.width(), extended(dots)(source, 0), 0));
        folded(x) = unrolled_sum(part_count / fold_count, [&](int i) { return parts(x + i * fold_count); });
        totals(x) = unrolled_sum(fold_count / dot_count, [&](int i) { return folded(x + i * dot_count); });

        // The next r.r is predicted by expanding |r - alpha q|^2, so that no pass has to wait for it. The
        // pass then measures it, which keeps errors from building up (Chen and Carson's
        // predict-and-recompute).
        const Expr rr = totals(0), pq = totals(1), rq = totals(2), qq = totals(3);
        const Expr alpha = rr / pq, beta = max(1 + (alpha * qq - 2 * rq) / pq, 0);
        Func scalars("scalars");
        scalars(x, y) = mux(x, {alpha, alpha, beta, field(last, offsetof(Scalars, beta)), 1.0F, rr, pq});

        const Func stage = next.write(scalars);
        schedule_sums(stage);
        on_gpu() ? schedule_gpu(stage) : schedule_host();
    }

private:
    /// The dot products are added up in this many parts, and then in this many.
    static constexpr int part_count = 4096, fold_count = 128;

    void schedule_sums(Func stage) {
        stage.bound(x, 0, static_cast<int>(sizeof(Scalars) / sizeof(float))).bound(y, 0, 1);
        parts.compute_root();
        folded.compute_at(stage, y);
        totals.compute_at(stage, y);
    }

    void schedule_host() { parts.vectorize(x, natural_vector_size<float>()); }

    /// One kernel sums the parts, and then a single block does all the rest.
    void schedule_gpu(Func stage) {
        const Var block("block"), turn("turn"), thread("thread");
        const int threads = block_threads.checked(64, fold_count);
        parts.gpu_tile(x, block, thread, threads);
        stage.gpu_blocks(y).gpu_threads(x);
        folded.split(x, turn, thread, threads).reorder(turn, thread).gpu_threads(thread);
        totals.gpu_threads(x);
    }

    Var x{"x"}, y{"y"};
    Func parts{"parts"}, folded{"folded"}, totals{"totals"};
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::CellWeights, cell_weights)
HALIDE_REGISTER_GENERATOR(bromide::halide::SolverPass, solver_pass)
HALIDE_REGISTER_GENERATOR(bromide::halide::SolverScalars, solver_scalars)
