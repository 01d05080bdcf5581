#pragma once

#include <Halide.h>
#include <bromide/detail/pipeline_constants.h>

#include <array>
#include <string>

#include "common/pixel_output.h"

// Pixels with any signed strides, as arguments of a pipeline: a flat buffer, and the numbers that place a
// sample in it. PipelineCall's `strided_` functions are the other side.

namespace bromide::halide {

using detail::convert_group;

/// A pixel's channels in the order in which they are stored. If it has fewer than four, the last one repeats.
using Slots = std::array<Halide::Expr, max_channels>;

/// The pixels of one call.
struct Area {
    Halide::GeneratorInput<int> width{"width"};
    Halide::GeneratorInput<int> height{"height"};

    /// The host moves a row in groups of pixels. The wrapper passes a row's last few pixels in a call of
    /// their own, which moves them one by one, since partial vectors would make the code many times the size.
    Halide::Expr is_whole_groups() const { return width >= convert_group; }
};

/// All strides count samples. Halide cannot bound these indices closely, so the variants are UNCHECKED, and
/// PipelineCall makes the buffer span every sample.
class Layout {
public:
    explicit Layout(const std::string& name)
        : origin_(name + "_origin"),
          row_stride_(name + "_row_stride"),
          pixel_stride_(name + "_pixel_stride"),
          channel_stride_(name + "_channel_stride"),
          channels_(name + "_channels") {}

    /// The ways in which the host moves samples: the first three are in vectors.
    enum Way { four_together, three_together, in_planes, one_by_one, way_count };

    Halide::Expr channels() const { return channels_; }

    Halide::Expr allows(Way way) const {
        const int count = way == four_together ? 4 : 3;
        return way == in_planes ? pixel_stride_ == 1
                                : channels_ == count && channel_stride_ == 1 && pixel_stride_ == count;
    }

    /// Where a sample is in the buffer. A constant `way` lets Halide see which samples lie side by side.
    Halide::Expr index(const Halide::Expr& slot, const Halide::Expr& x, const Halide::Expr& y,
                       const Halide::Expr& way = static_cast<int>(one_by_one)) const {
        return origin_ + y * row_stride_ +
               Halide::mux(way, {x * 4 + slot, x * 3 + slot, x + slot * channel_stride_,
                                 x * pixel_stride_ + slot * channel_stride_});
    }

private:
    Halide::GeneratorInput<int> origin_, row_stride_, pixel_stride_, channel_stride_, channels_;
};

/// Half floats cross as their bits, since an OpenCL device may lack the type.
inline Halide::Type stored_type(const Halide::Type& sample) {
    return sample == Halide::Float(16) ? Halide::UInt(16) : sample;
}

class StridedInput {
public:
    explicit StridedInput(const std::string& name) : buffer_(name), layout_(name) {}

    /// Call from configure().
    void declare(const Halide::Type& sample) { buffer_.set_type(stored_type(sample)); }

    Slots read(const Halide::Var& x, const Halide::Var& y, const Area& area, const Halide::Target& target) {
        using namespace Halide;
        buffer_.dim(0).set_min(0);
        // A GPU thread may be beyond the last pixel.
        const bool clamps = target.has_gpu_feature();
        const Expr column = clamps ? min(x, area.width - 1) : Expr(x),
                   row = clamps ? min(y, area.height - 1) : Expr(y);
        const Var slot("slot");
        slots_(x, y, slot) = buffer_(layout_.index(min(slot, layout_.channels() - 1), column, row));
        return {slots_(x, y, 0), slots_(x, y, 1), slots_(x, y, 2), slots_(x, y, 3)};
    }

    /// Loads a strip into one row for each slot, so that the arithmetic is the same for every layout.
    void schedule_host(const Halide::LoopLevel& strip, const Area& area) {
        const Halide::Var x = slots_.args().at(0), y = slots_.args().at(1), slot = slots_.args().at(2);
        slots_.compute_at(strip).bound_storage(x, PixelOutput::host_strip).bound_storage(y, 1);
        slots_.bound(slot, 0, max_channels).reorder(slot, x, y).unroll(slot);
        for (const Layout::Way way : {Layout::four_together, Layout::three_together, Layout::in_planes}) {
            slots_.specialize(layout_.allows(way) && area.is_whole_groups())
                .vectorize(x, convert_group, Halide::TailStrategy::RoundUp);
        }
    }

private:
    Halide::GeneratorInput<Halide::Buffer<void, 1>> buffer_;
    Layout layout_;
    Halide::Func slots_;
};

/// Stores a Func with a value for each slot. A pixel is read in full before any of it is stored, so the
/// output may be an input.
class StridedOutput {
public:
    explicit StridedOutput(const std::string& name) : layout_(name), buffer_(name) {}

    /// Call from configure().
    void declare(const Halide::Type& sample) { buffer_.set_type(stored_type(sample)); }

    /// A thread for each pixel.
    void write_on_gpu(Halide::Func pixel, const Area& area, int block_threads) {
        using namespace Halide;
        const RDom all(0, layout_.channels(), 0, area.width, 0, area.height);
        const RVar across("across"), block("block"), thread("thread");
        // One block index, because CUDA limits the second to 65535.
        store(layout_.index(all.x, all.y, all.z), mux(all.x, Tuple(pixel(all.y, all.z))))
            .split(all.y, across, thread, block_threads, TailStrategy::GuardWithIf)
            .fuse(across, all.z, block)
            .gpu_blocks(block)
            .gpu_threads(thread)
            .never_partition_all();
        pixel.compute_at(buffer_, thread)
            .bound_extent(pixel.args().at(0), 1)
            .bound_extent(pixel.args().at(1), 1);
    }

    /// Returns the loop over strips, at which `pixel` and the stages before it belong.
    ///
    /// The way of storing is an unrolled loop with one turn that runs. To specialise the stage instead would
    /// repeat all the earlier stages for each way.
    Halide::LoopLevel write_on_host(const Halide::Func& pixel, const Area& area) {
        using namespace Halide;
        constexpr int strip_width = PixelOutput::host_strip;
        RDom all({{0, max_channels},
                  {0, convert_group},
                  {0, strip_width / convert_group},
                  {0, static_cast<int>(Layout::way_count)},
                  {0, divide_up(area.width, strip_width)},
                  {0, area.height}});
        const RVar slot = all[0], lane = all[1], group = all[2], way = all[3], strip = all[4], y = all[5];
        const Expr first = strip * strip_width + group * convert_group;
        all.where(group < divide_up(area.width - strip * strip_width, convert_group));
        Expr chosen = static_cast<int>(Layout::one_by_one);
        for (const Layout::Way each : {Layout::in_planes, Layout::three_together, Layout::four_together}) {
            chosen = select(layout_.allows(each) && area.is_whole_groups(), static_cast<int>(each), chosen);
        }
        all.where(way == chosen);
        all.where(slot < mux(way, {4, 3, layout_.channels(), layout_.channels()}));

        // In a partial group, the last pixel is stored again and again.
        const Expr group_width = min(area.width, convert_group);
        const Expr x = min(first, area.width - group_width) + min(lane, group_width - 1);
        // The same number, in the form that lets Halide interleave the stores of whole groups.
        const Expr column = select(way == static_cast<int>(Layout::one_by_one), x, first + lane);
        const RVar task("task"), row("row");
        store(layout_.index(slot, column, y, way), mux(slot, Tuple(pixel(x, y))))
            .split(y, task, row, 8, TailStrategy::GuardWithIf)
            .parallel(task)
            .unroll(way)
            .unroll(slot)
            .vectorize(lane)
            .never_partition_all();
        return {buffer_, strip};
    }

private:
    Halide::Stage store(const Halide::Expr& index, const Halide::Expr& value) {
        buffer_(Halide::Var("sample")) = Halide::undef(buffer_.type());
        buffer_.dim(0).set_min(0);
        buffer_(index) = value;
        return Halide::Func(buffer_).update().allow_race_conditions();
    }

    Layout layout_;
    Halide::GeneratorOutput<Halide::Buffer<void, 1>> buffer_;
};

}  // namespace bromide::halide
