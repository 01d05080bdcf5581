// definition.h has the equations that this solves. They are tridiagonal, so one sweep down each column
// eliminates the row above, and one sweep back up substitutes the row below (Thomas's algorithm).

#include "common/planes.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// A link is the weight that joins two neighbouring rows. Each pivot is stored less its link to the next row.
/// The sweeps then subtract nothing, so floats stay accurate however large sigma is.
class SmoothColumns : public VariantGenerator<SmoothColumns> {
public:
    PlaneInput input{"input"};
    PlaneInput scale{"scale"};
    Input<float> factor{"factor"};
    PlaneOutput output{"output"};
    BlockThreads block_threads;

    void generate() {
        const Expr height = input.height();
        const Func u = inside(input), s = inside(scale);
        const auto link = [&](const Expr& row) { return (s(x, row) + s(x, row + 1)) * (factor / 2); };

        // After the sweep down, a row holds its pivot less that link, and a weighted mean of its own sample
        // and those above it.
        down = RDom(1, height - 1, "down");
        swept(x, y) = {1.0F, u(x, y)};
        const Tuple above = swept(x, down - 1);
        const Expr carried = above[0] * (link(down - 1) / (above[0] + link(down - 1)));
        swept(x, down) = {1 + carried, (u(x, down) + carried * above[1]) / (1 + carried)};

        up = RDom(1, height - 1, "up");
        const Expr row = height - 1 - up;
        const Tuple own = swept(x, row);
        swept(x, row) = {own[0], lerp(own[1], swept(x, row + 1)[1], link(row) / (own[0] + link(row)))};

        Func solved("solved");
        solved(x, y) = swept(x, y)[1];
        const Func stage = output.write(solved);
        stage.output_buffers()[0].dim(1).set_extent(height);
        on_gpu() ? schedule_gpu(stage) : schedule_host(stage);
    }

private:
    /// A task takes a strip of columns. The strip is several vectors wide, so that the processor can work on
    /// one vector's division while it waits for another's.
    void schedule_host(Func stage) {
        const int lanes = natural_vector_size<float>();
        const Var strip("strip");
        stage.split(x, strip, x, 128, TailStrategy::GuardWithIf).reorder(x, y, strip).parallel(strip);
        stage.vectorize(x, lanes, TailStrategy::GuardWithIf);
        swept.compute_at(stage, strip).vectorize(x, lanes, TailStrategy::GuardWithIf);
        swept.update(0).reorder(x, down).vectorize(x, lanes, TailStrategy::GuardWithIf);
        swept.update(1).reorder(x, up).vectorize(x, lanes, TailStrategy::GuardWithIf);
    }

    /// A thread takes a column. Blocks are small, so that a photo's few columns reach every compute unit.
    void schedule_gpu(const Func& stage) {
        const Var block("block"), thread("thread");
        schedule_sample_per_thread(swept.compute_root(), block_threads);
        for (int sweep : {0, 1}) {
            swept.update(sweep).gpu_tile(x, block, thread, 32, TailStrategy::GuardWithIf);
        }
        schedule_sample_per_thread(stage, block_threads);
    }

    Var x{"x"}, y{"y"};
    Func swept{"swept"};
    RDom down, up;
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::SmoothColumns, smooth_columns)
