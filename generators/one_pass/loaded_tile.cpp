#include "one_pass/loaded_tile.h"

namespace bromide::halide {

using namespace Halide;

LoadedTile::LoadedTile(const Tiles& t, const Shifted& values, Type stored)
    : tiles(t), inner(0, t.width, 0, t.rows, "inner"), edge(0, t.width, 0, t.rows, "edge") {
    // Most tiles lie inside the image, and are loaded with no tests.
    const Expr left = t.x * t.width, top = t.y * t.rows, covered = values.covers(left, top, t.width, t.rows);
    inner.where(covered);
    edge.where(!covered);
    samples(column, row, t.x, t.y) = undef(stored);
    samples(inner.x, inner.y, t.x, t.y) = cast(stored, values.inside(left + inner.x, top + inner.y));
    samples(edge.x, edge.y, t.x, t.y) = cast(stored, values.anywhere(left + edge.x, top + edge.y));
}

void LoadedTile::schedule(const LoopLevel& block) {
    in_shared_memory(samples, block).bound(column, 0, tiles.width).bound(row, 0, tiles.rows);
    const RVar thread_x("thread_x"), thread_y("thread_y"), across("across"), down("down"), load("load"),
        batch("batch");
    const int thread_rows = tiles.rows / tiles.threads_down,
              loads = tiles.width / tiles.threads_across * thread_rows;
    const auto share_out = [&](Stage stage, const RDom& area, int in_flight) {
        stage.split(area.x, across, thread_x, tiles.threads_across)
            .split(area.y, thread_y, down, thread_rows)
            .reorder(across, down, thread_x, thread_y)
            .fuse(across, down, load)
            .split(load, batch, load, std::min(loads, in_flight), TailStrategy::GuardWithIf)
            .unroll(load)
            .gpu_threads(thread_x, thread_y)
            .never_partition_all();
    };
    share_out(samples.update(0), inner, loads);
    // At an edge each load needs registers for its address too.
    share_out(samples.update(1), edge, 16);
}

}  // namespace bromide::halide
