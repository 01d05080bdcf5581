// definition.h says what this computes, and host.cpp and gpu.cpp say how. This file turns samples into bins,
// and finds the range of a float image.

#include <bromide/halide/histogram.h>

#include "common/phases.h"
#include "common/tuning.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// The base of the ops that measure an image, or the part of it that a mask chooses.
template <class Derived>
class MeasuringGenerator : public VariantGenerator<Derived> {
public:
    ImageInput input{"input"};
    ImageInput mask{"mask"};
    GeneratorInput<int> tasks{"tasks"};
    GeneratorParam<int> block_threads{"block_threads", 0};

protected:
    void declare_images(ImageOutput& output) {
        input.declare(this->input_type, this->get_target(), Access::words);
        mask.declare(UInt(8), this->get_target());
        output.declare(this->output_type, this->get_target());
    }

    bool masked() const { return this->mode.value() == "masked"; }

    Expr chosen(const Var& x, const Var& y) {
        return masked() ? mask.read()(pixel_of(x, this->channels(), this->get_target()), y) != 0
                        : cast<bool>(1);
    }
};

/// For floats, the rows of `ranges` are each channel's minimum, maximum, and the scale that turns a halved
/// sample into a bin.
class Histogram : public MeasuringGenerator<Histogram> {
public:
    ImageInput ranges{"ranges"};
    Input<bool> accumulate{"accumulate"};
    ImageOutput output{"output"};
    GeneratorParam<int> thread_rows{"thread_rows", HistogramTuning().thread_rows};
    GeneratorParam<int> tasks_per_block{"tasks_per_block", HistogramTuning().tasks_per_block};
    GeneratorParam<int> shared_cells{"shared_cells", HistogramTuning().shared_cells};
    GeneratorParam<int> global_copies{"global_copies", HistogramTuning().global_copies};

    void configure() {
        declare_images(output);
        ranges.declare(Float(32), get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        const Func samples = input.read(input.lead());
        Func bin_of = samples, counted("counted");
        Expr bins = output.row_samples();
        if (samples.type().is_float()) {
            const Func table = ranges.read_inside();
            const Expr low = per_sample(table, 0)(x), high = per_sample(table, 1)(x);
            const Expr sample = samples(x, y);
            // Halved first, so that the widest range of finite floats does not overflow.
            const Expr position = strict_float((sample * 0.5F - low * 0.5F) * per_sample(table, 2)(x));
            bin_of = Func("bin_of");
            bin_of(x, y) =
                clamp(cast<int>(strict_float(min(max(position, 0.0F), float{detail::max_float_bins}))), 0,
                      bins - 1);
            counted(x, y) =
                chosen(x, y) && is_finite_by_bits(sample) && strict_float(sample >= low && sample <= high);
        } else {
            bins = 1 << samples.type().bits();
            counted(x, y) = chosen(x, y);
        }
        // A mask's loads need registers too, so with one a GPU thread takes fewer rows at once.
        const int rows = chosen_or(thread_rows, masked() && samples.type().bytes() < 4 ? 4 : 0);
        const HistogramTuning tuning{block_threads, rows, tasks_per_block, shared_cells, global_copies};
        const Block block =
            histogram(bin_of, bins, shape_of(input), get_target(), {counted, tasks, input.lead(), tuning});
        block.schedule(output.write(block.result(), accumulate));
    }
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

        const Expr columns = output.row_samples(), rows = divide_up(input.height(), tasks);
        band = RDom(0, divide_up(input.row_samples(), columns), 0, rows, "band");
        band.where(band.x * columns + x < input.row_samples());
        band.where(task * rows + band.y < input.height());
        partial(x, task) = Tuple(Int(32).max(), Int(32).min());
        const Tuple seen = keys(band.x * columns + x, task * rows + band.y);
        partial(x, task) = Tuple(min(partial(x, task)[0], seen[0]), max(partial(x, task)[1], seen[1]));

        const RDom bands(0, divide_up(input.height(), rows), "bands");
        Func extremes("extremes");
        extremes(x, y) = select(y == 0, minimum(partial(x, bands)[0]), maximum(partial(x, bands)[1]));

        const Consumer consumer = output.write(extremes);
        on_gpu() ? schedule_gpu(consumer) : schedule_host(consumer);
    }

private:
    /// A task takes a band of rows, in vectors of columns.
    void schedule_host(const Consumer& consumer) {
        const int lanes = natural_vector_size<float>();
        partial.compute_root().update().reorder(x, band.x, band.y).parallel(task);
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
            .gpu_blocks(task);
        partial.compute_at(partial.in(), thread);
        consumer.stage()
            .gpu_tile(consumer.x, block, thread, 32, TailStrategy::GuardWithIf)
            .gpu_blocks(consumer.y);
    }

    Var x{"x"}, y{"y"}, task{"task"};
    Func partial{"partial"};
    RDom band;
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::Histogram, histogram)
HALIDE_REGISTER_GENERATOR(bromide::halide::FiniteRange, finite_range)
