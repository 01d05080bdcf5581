// definition.h says what this computes, and host.cpp, gpu.cpp and packed.cpp say how. This file turns
// samples into bins, and finds the range of a float image.

#include "common/phases.h"
#include "common/tuning.h"
#include "common/variant_generator.h"
#include "histogram/backends.h"

namespace bromide::halide {

using namespace Halide;

/// The base of the ops that measure an image, or the part of it that a mask chooses. On a GPU the image
/// may be a stack of frames. Each is then measured alone, in `tasks` pieces, and has its own rows of the
/// output.
template <class Derived>
class MeasuringGenerator : public VariantGenerator<Derived> {
public:
    ImageInput input{"input"};
    ImageInput mask{"mask"};
    GeneratorInput<int> tasks{"tasks"};
    GeneratorInput<int> frame_count{"frames"};
    GeneratorParam<int> block_threads{"block_threads", 0};

protected:
    void declare_images(ImageOutput& output, Access access = Access::words) {
        input.declare(this->input_type, this->get_target(), access);
        mask.declare(UInt(8), this->get_target());
        output.declare(this->output_type, this->get_target());
    }

    Expr frames() const { return this->on_gpu() ? max(frame_count, 1) : 1; }

    bool masked() const { return this->mode.value() == "masked"; }

    Expr chosen(const Var& x, const Var& y) {
        return masked() ? mask.read()(pixel_of(x, this->channels(), this->get_target()), y) != 0
                        : cast<bool>(1);
    }
};

/// For floats, `ranges` has three rows for each frame: each channel's minimum, its maximum, and the scale
/// that turns a halved sample into a bin.
class Histogram : public MeasuringGenerator<Histogram> {
public:
    ImageInput ranges{"ranges"};
    Input<bool> accumulate{"accumulate"};
    ImageOutput output{"output"};
    GeneratorParam<int> thread_rows{"thread_rows", HistogramTuning().thread_rows};
    GeneratorParam<int> tasks_per_block{"tasks_per_block", HistogramTuning().tasks_per_block};
    GeneratorParam<int> shared_cells{"shared_cells", 0};

    /// 16-bit levels are counted in shared memory, unless this asks for some copies of their table in L2.
    GeneratorParam<int> global_copies{"global_copies", 0};

    void configure() {
        declare_images(output, packs_counters() ? Access::samples : Access::words);
        ranges.declare(Float(32), get_target());
    }

    void generate() {
        const Var x("x"), y("y"), frame("frame");
        const Func samples = packs_counters() ? input.read_inside() : input.read(input.lead());
        Func bin_of = samples, counted("counted");
        Expr bins = output.row_samples();
        if (samples.type().is_float()) {
            const Func table = ranges.read_inside();
            const auto number = [&](int row) -> Expr {
                return on_gpu() ? table(x % phase_count, 3 * frame + row) : per_sample(table, row)(x);
            };
            const Expr low = number(0), high = number(1);
            const Expr sample = samples(x, y);
            // Halved first, so that the widest range of finite floats does not overflow.
            const Expr position = strict_float((sample * 0.5F - low * 0.5F) * number(2));
            bin_of = Func("bin_of");
            bin_of(x, y, frame) =
                clamp(cast<int>(strict_float(min(max(position, 0.0F), float{detail::max_float_bins}))), 0,
                      bins - 1);
            counted(x, y, frame) =
                chosen(x, y) && is_finite_by_bits(sample) && strict_float(sample >= low && sample <= high);
        } else {
            bins = 1 << samples.type().bits();
            counted(x, y) = chosen(x, y);
        }
        // A mask's loads need registers too, so with one a GPU thread takes fewer rows at once.
        const int rows =
            chosen_or(thread_rows, masked() && samples.type().bytes() < 4 && !packs_counters() ? 4 : 0);
        const bool takes_all_cells = packs_counters() && get_target().has_feature(Target::CUDA);
        const int cells =
            chosen_or(shared_cells, takes_all_cells ? most_shared_bytes / 4 : HistogramTuning().shared_cells);
        const HistogramTuning tuning{block_threads, rows, tasks_per_block, cells, global_copies};
        const HistogramProblem problem{
            bin_of, bins, shape_of(input), {counted, tasks, input.lead(), tuning}, frames()};
        const Block block = packs_counters() ? packed_histogram(problem, get_target())
                            : on_gpu()       ? gpu_histogram(problem, get_target())
                                             : host_histogram(problem, get_target());
        block.schedule(output.write(block.result(), accumulate));
    }

private:
    bool packs_counters() const { return on_gpu() && input_type.value() == UInt(16) && global_copies == 0; }
};

/// The least (row 0) and greatest (row 1) finite samples at each x modulo the output's width, as integers
/// that sort as the floats do. The caller folds those few columns into channels.
class FiniteRange : public MeasuringGenerator<FiniteRange> {
public:
    ImageOutput output{"output"};

    void configure() { declare_images(output); }

    void generate() {
        const Expr sample = input.read()(x, y), bits = reinterpret<int32_t>(sample);
        const Expr key = select(bits < 0, bits ^ 0x7fffffff, bits);
        const Expr counted = chosen(x, y) && is_finite_by_bits(sample);
        Func keys("keys");
        keys(x, y) = Tuple(select(counted, key, Int(32).max()), select(counted, key, Int(32).min()));

        // A GPU thread loads from several rows at once. Those beyond the frame repeat its last row.
        const int batch = on_gpu() ? 8 : 1;
        const Expr columns = output.row_samples(), height = input.height() / frames();
        const Expr batches = divide_up(height, tasks * batch), top = task * batches * batch;
        band = RDom(0, batch, 0, divide_up(input.row_samples(), columns), 0, batches, "band");
        band.where(band.y * columns + x < input.row_samples());
        band.where(top + band.z * batch < height);
        const Expr row = frame * height + min(top + band.z * batch + band.x, height - 1);
        partial(x, task, frame) = Tuple(Int(32).max(), Int(32).min());
        const Tuple seen = keys(band.y * columns + x, row), so_far = partial(x, task, frame);
        partial(x, task, frame) = Tuple(min(so_far[0], seen[0]), max(so_far[1], seen[1]));

        const RDom bands(0, divide_up(height, batches * batch), "bands");
        const Tuple of_band = partial(x, bands, min(y / 2, frames() - 1));
        Func extremes("extremes");
        extremes(x, y) = select(y % 2 == 0, minimum(of_band[0]), maximum(of_band[1]));

        const Consumer consumer = output.write(extremes);
        on_gpu() ? schedule_gpu(consumer) : schedule_host(consumer);
    }

private:
    /// A task takes a band of rows, in vectors of columns.
    void schedule_host(const Consumer& consumer) {
        const int lanes = natural_vector_size<float>();
        partial.compute_root().update().reorder(x, band.x, band.y, band.z).parallel(task);
        partial.update().vectorize(x, lanes, TailStrategy::GuardWithIf);
        consumer.stage().vectorize(consumer.x, lanes, TailStrategy::GuardWithIf);
    }

    /// A thread takes one column of a band of rows. A second kernel combines the bands.
    void schedule_gpu(const Consumer& consumer) {
        const Var block("block"), thread("thread");
        const int threads =
            checked_choice("block_threads", chosen_or(block_threads, 256), 32, most_block_threads, 32);
        partial.in()
            .compute_root()
            .gpu_tile(x, block, thread, threads, TailStrategy::GuardWithIf)
            .gpu_blocks(task, frame);
        partial.compute_at(partial.in(), thread).update().unroll(band.x);
        consumer.stage()
            .gpu_tile(consumer.x, block, thread, 32, TailStrategy::GuardWithIf)
            .gpu_blocks(consumer.y);
    }

    Var x{"x"}, y{"y"}, task{"task"}, frame{"frame"};
    Func partial{"partial"};
    RDom band;
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Histogram, histogram)
HALIDE_REGISTER_GENERATOR(bromide::halide::FiniteRange, finite_range)
