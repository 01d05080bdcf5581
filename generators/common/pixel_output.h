#pragma once

#include <Halide.h>

#include "common/samples.h"

namespace bromide::halide {

/// Takes the arguments of an ImageOutput, and stores a Func with a value for each channel.
class PixelOutput {
public:
    explicit PixelOutput(const std::string& name) : lead_(name + "_lead"), buffer_(name) {}

    /// Call from configure().
    void declare(Halide::Type sample, const Halide::Target& target) {
        target_ = target;
        buffer_.set_type(sample);
        buffer_.set_dimensions(target.has_gpu_feature() ? 3 : 2);
    }

    /// Stores `pixel` in `fixed_channels`, or if that is 0 in `any_channels`, and schedules both. A pixel is
    /// read in full before any of it is stored, so the output may be an input. Returns the loop at which
    /// earlier stages belong.
    Halide::LoopLevel write(const Halide::Func& pixel, int fixed_channels, const Halide::Expr& any_channels,
                            int block_threads) {
        using namespace Halide;
        const Expr channels = fixed_channels > 0 ? Expr(fixed_channels) : any_channels;
        const bool on_gpu = target_.has_gpu_feature();
        const Var x("x"), y("y"), plane("plane");
        buffer_(on_gpu ? std::vector{x, y, plane} : std::vector{x, y}) = undef(buffer_.type());
        buffer_.dim(0).set_min(0).dim(1).set_min(0);
        if (on_gpu) {
            buffer_.dim(2).set_bounds(0, 2);
        }

        const Expr lead = on_gpu ? Expr(lead_) : Expr(0);
        const RDom area(0, channels, 0, (buffer_.dim(0).extent() - lead) / channels, 0,
                        buffer_.dim(1).extent());
        std::vector<Expr> place{lead + area.y * channels + area.x, area.z, 1};
        place.resize(buffer_.dimensions());
        buffer_(place) =
            pixel.outputs() == 1 ? Expr(pixel(area.y, area.z)) : mux(area.x, Tuple(pixel(area.y, area.z)));

        Stage stage = Func(buffer_).update().allow_race_conditions();
        LoopLevel level(buffer_, on_gpu ? schedule_gpu(stage, area, block_threads)
                                        : schedule_host(stage, area, fixed_channels > 0));
        if (fixed_channels > 0) {
            stage.unroll(area.x);
        }
        stage_pixels(pixel, level, target_);
        return level;
    }

    /// Schedules a Func of (x, y) at the loop that `write` returned. On the host it works on whole vectors,
    /// since guarded tails would make the code ten times the size. So it must be safe on arbitrary values,
    /// and read no image but through `stage_samples`.
    static void stage_pixels(Halide::Func stage, const Halide::LoopLevel& level,
                             const Halide::Target& target) {
        const Halide::Var x = stage.args().at(0), y = stage.args().at(1);
        stage.compute_at(level);
        if (target.has_gpu_feature()) {
            stage.bound_extent(x, 1).bound_extent(y, gpu_rows).unroll(y);
        } else {
            stage.bound_storage(x, host_strip).bound_storage(y, 1);
            stage.vectorize(x, host_lanes, Halide::TailStrategy::RoundUp);
        }
    }

    /// On the host, copies a strip of an image. Strided loads become shuffles from the copy, but would be
    /// gathers from the image itself.
    static void stage_samples(Halide::Func samples, const Halide::LoopLevel& level) {
        const Halide::Var x = samples.args().at(0), y = samples.args().at(1);
        samples.compute_at(level).bound_storage(x, host_strip * max_channels).bound_storage(y, 1);
        samples.vectorize(x, host_lanes, Halide::TailStrategy::GuardWithIf);
    }

    static constexpr int gpu_rows = 2;
    static constexpr int host_strip = 128;  ///< Pixels, whose stages all stay in L1.
    static constexpr int host_lanes = 16;

private:
    static Halide::RVar schedule_host(Halide::Stage& stage, const Halide::RDom& area, bool interleaves) {
        constexpr auto guard = Halide::TailStrategy::GuardWithIf;
        Halide::RVar strip("strip"), step("step"), lane("lane"), task("task"), row("row");
        stage.split(area.y, strip, step, host_strip, guard)
            .split(area.z, task, row, 8, guard)
            .parallel(task)
            .never_partition_all();
        if (interleaves) {
            stage.split(step, step, lane, host_lanes, guard).vectorize(lane);
        }
        return strip;
    }

    static Halide::RVar schedule_gpu(Halide::Stage& stage, const Halide::RDom& area, int threads) {
        constexpr auto guard = Halide::TailStrategy::GuardWithIf;
        Halide::RVar across("across"), down("down"), block("block"), thread("thread"), row("row");
        // One block index, because CUDA limits the second to 65535.
        stage.split(area.y, across, thread, threads, guard)
            .split(area.z, down, row, gpu_rows, guard)
            .reorder(area.x, row, thread, across, down)
            .fuse(across, down, block)
            .gpu_blocks(block)
            .gpu_threads(thread)
            .unroll(row)
            .never_partition_all();
        return thread;
    }

    Halide::GeneratorInput<int> lead_;
    Halide::GeneratorOutput<Halide::Buffer<>> buffer_;
    Halide::Target target_;
};

}  // namespace bromide::halide
