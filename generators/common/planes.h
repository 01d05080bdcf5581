#pragma once

#include <bromide/halide/block.h>

#include "common/tuning.h"

// A plane is one channel of floats in an image of its own, so it has no offset and crosses into a pipeline
// as a plain buffer. runtime/ops/planes.h is the other side.

namespace bromide::halide {

using PlaneInput = Halide::GeneratorInput<Halide::Buffer<float, 2>>;

/// One plane, or several of one size that are written in one pass.
class PlaneOutput : public Halide::GeneratorOutput<Halide::Func> {
public:
    explicit PlaneOutput(const std::string& name, int count = 1)
        : GeneratorOutput(name, std::vector(count, Halide::Float(32)), 2) {}

    /// Defines the planes as `values`, and returns the stage to schedule.
    Halide::Func write(const Halide::Func& values) {
        const Halide::Var x("x"), y("y");
        (*this)(x, y) = values(x, y);
        Halide::Func stage = *this;
        stage.output_buffers()[0].dim(0).set_min(0).dim(1).set_min(0);
        return stage;
    }
};

/// The samples, for an algorithm that never reads outside the plane.
inline Halide::Func inside(PlaneInput& plane) {
    plane.dim(0).set_min(0).dim(1).set_min(0);
    return plane;
}

/// The samples, with those at the edges repeated outwards.
inline Halide::Func extended(PlaneInput& plane) {
    return Halide::BoundaryConditions::repeat_edge(inside(plane), {{0, plane.width()}, {0, plane.height()}});
}

/// For GPU stages that run once in a job, where a quick kernel compilation is worth more than unrolling.
inline void schedule_sample_per_thread(const Consumer& consumer, const BlockThreads& threads) {
    constexpr int columns = 64;
    const Halide::VarOrRVar across = consumer.loop("across"), down = consumer.loop("down");
    const Halide::VarOrRVar column = consumer.loop("column"), row = consumer.loop("row");
    const Halide::VarOrRVar block = consumer.loop("block");
    consumer.stage()
        .tile(consumer.x, consumer.y, across, down, column, row, columns, threads.checked(columns) / columns,
              Halide::TailStrategy::GuardWithIf)
        .fuse(across, down, block)
        .gpu_blocks(block)
        .gpu_threads(column, row)
        .never_partition_all();
}

inline void schedule_plane(const Halide::Func& stage, const Halide::Target& target,
                           const BlockThreads& threads) {
    if (target.has_gpu_feature()) {
        schedule_sample_per_thread(stage, threads);
    } else {
        const Halide::Var x = stage.args().at(0), y = stage.args().at(1);
        Halide::Func(stage)
            .vectorize(x, target.natural_vector_size<float>(), Halide::TailStrategy::GuardWithIf)
            .parallel(y, 16, Halide::TailStrategy::GuardWithIf);
    }
}

}  // namespace bromide::halide
