#pragma once

#include <bromide/halide/block.h>

#include <string>

#include "common/pointwise.h"
#include "common/samples.h"

namespace bromide::halide {

/// An ImageOutput on a GPU that is a stack of frames. No block works on two frames, so what a frame's samples
/// share is loaded once.
class FramesOutput {
public:
    explicit FramesOutput(const std::string& name) : lead_(name + "_lead"), buffer_(name) {}

    /// Call from configure().
    void declare(Halide::Type sample) {
        sample_ = sample;
        buffer_.set_type(sample);
        buffer_.set_dimensions(3);
    }

    Halide::Expr lead() const { return sample_.bytes() < 4 ? Halide::Expr(lead_) : Halide::Expr(0); }

    /// Stores value(x, y, frame), where y is a row of the whole stack, as `schedule_pointwise_gpu` does.
    /// Returns the loop over blocks.
    Halide::LoopLevel store(const Halide::Func& value, const Halide::Expr& frames,
                            const std::vector<Halide::Func>& loads, const PointwiseTuning& tuning) {
        using namespace Halide;
        const Var x("x"), y("y"), plane("plane");
        const int lanes = gpu_lanes(sample_);
        buffer_(x, y, plane) = undef(sample_);
        buffer_.set_host_alignment(lanes * sample_.bytes());
        buffer_.dim(0).set_min(0);
        buffer_.dim(1).set_min(0).set_stride(buffer_.dim(1).stride() / lanes * lanes);
        buffer_.dim(2).set_bounds(0, 2).set_stride(buffer_.dim(2).stride() / lanes * lanes);

        // ImageOutput::write says why the lead and the plane are spelled so.
        const Expr height = buffer_.dim(1).extent() / frames;
        RDom area(0, buffer_.dim(0).extent(), 0, height, 0, frames, "area");
        area.where(likely(area.x > lead() - 1));
        const Expr row = area.z * height + area.y;
        buffer_(area.x, unsafe_promise_clamped(row, 0, buffer_.dim(1).max()),
                unsafe_promise_clamped(min(lead() + 1, 1), 0, 1)) = value(area.x - lead(), row, area.z);

        // No two points of the area store the same sample, but Halide cannot prove that.
        buffer_.update().allow_race_conditions().gpu_blocks(area.z);
        return schedule_pointwise_gpu({buffer_, 0, area.x, area.y}, loads, tuning);
    }

private:
    Halide::GeneratorInput<int> lead_;
    Halide::GeneratorOutput<Halide::Buffer<>> buffer_;
    Halide::Type sample_;
};

}  // namespace bromide::halide
