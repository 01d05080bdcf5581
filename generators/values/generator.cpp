// definition.h says what this computes. A GPU finds a sample's value by bisection, in a rising row of bit
// patterns. runtime/ops/exact/ has the other side, and the host's hash tables.

#include "common/tuning.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// The base of the generators in which a thread searches for one sample.
template <class Derived>
class ValueSearch : public VariantGenerator<Derived> {
public:
    BlockThreads block_threads;

protected:
    /// The index of the last pattern in a row of `patterns` that is no higher than `sample`, which is a
    /// function of x and y.
    Func index_of(const Expr& sample, ImageInput& patterns, const Expr& row) {
        const Expr last = patterns.row_samples() - 1;
        const RDom step(0, 32 - count_leading_zeros(last));
        search_(x, y) = Tuple(0, sample);
        const Expr start = search_(x, y)[0], wanted = search_(x, y)[1];
        const Expr next = min(start + (1 << cast<uint32_t>(step.x.extent() - 1 - step)), last);
        const Expr pattern = cast(sample.type(), patterns.read_inside()(next, row));
        search_(x, y) = Tuple(select(pattern <= wanted, next, start), wanted);
        Func index("index");
        index(x, y) = search_(x, y)[0];
        return index;
    }

    /// Returns the loop over threads.
    LoopLevel schedule_samples(const Consumer& consumer) {
        const VarOrRVar across = consumer.loop("across"), thread = consumer.loop("thread"),
                        block = consumer.loop("block");
        consumer.stage()
            .split(consumer.x, across, thread, block_threads.checked(), TailStrategy::GuardWithIf)
            .fuse(across, consumer.y, block)
            .gpu_blocks(block)
            .gpu_threads(thread)
            .never_partition_all();
        search_.compute_at(consumer.at(thread)).bound_extent(x, 1).bound_extent(y, 1);
        return consumer.at(thread);
    }

    Var x{"x"}, y{"y"};

private:
    Func search_{"search"};
};

}  // namespace

/// Splits each of the `patterns` by the `new_bits` above the `cleared_bits`, and adds one channel's samples
/// to the counts of the parts. Row 1 counts those that the mask chooses, and row 0 the rest.
class SplitValues : public ValueSearch<SplitValues> {
public:
    ImageInput input{"input"};
    ImageInput mask{"mask"};
    ImageInput patterns{"patterns"};
    GeneratorInput<int> channel{"channel"};
    GeneratorInput<int> cleared_bits{"cleared_bits"};
    GeneratorInput<int> new_bits{"new_bits"};
    GeneratorOutput<Buffer<uint32_t, 3>> counts{"counts"};

    void configure() {
        input.declare(input_type, get_target());
        mask.declare(UInt(8), get_target());
        patterns.declare(UInt(64), get_target());
    }

    void generate() {
        const Expr sample = input.read_inside()(x * channels() + channel, y);
        const Expr parts = 1 << cast<uint32_t>(new_bits);
        const Expr new_part =
            cast<int>(sample >> cast<uint32_t>(cleared_bits) & cast(sample.type(), parts - 1));
        Func cell("cell");
        cell(x, y) =
            Tuple(clamp(index_of(sample, patterns, 0)(x, y) * parts + new_part, 0, counts.width() - 1),
                  select(mask.read()(x, y) != 0, 1, 0));

        const RDom pixel(0, shape_of(input).width, 0, input.height(), "pixel");
        const Var plane("plane");
        counts(x, y, plane) = undef<uint32_t>();
        counts.dim(0).set_min(0).dim(1).set_bounds(0, 2).dim(2).set_bounds(0, 2);
        counts(cell(pixel.x, pixel.y)[0], cell(pixel.x, pixel.y)[1], 1) += cast<uint32_t>(1);

        // With `cell` inlined, Halide 21 does not see that one counter is both read and written. It then
        // makes a compare-and-swap loop in place of an atomic addition, and its OpenCL form of that loses
        // counts.
        counts.update().atomic();
        cell.compute_at(schedule_samples({counts, 0, pixel.x, pixel.y}))
            .bound_extent(x, 1)
            .bound_extent(y, 1);
    }
};

/// `patterns` and `results` have a row for each channel.
class ReplaceValues : public ValueSearch<ReplaceValues> {
public:
    ImageInput input{"input"};
    ImageInput patterns{"patterns"};
    ImageInput results{"results"};
    ImageOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        patterns.declare(UInt(64), get_target());
        results.declare(output_type, get_target());
        output.declare(output_type, get_target());
    }

    void generate() {
        const Expr channel = channel_of(x, channels(), get_target());
        Func replaced("replaced");
        replaced(x, y) =
            results.read_inside()(index_of(input.read_inside()(x, y), patterns, channel)(x, y), channel);
        schedule_samples(output.write(replaced));
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::SplitValues, split_values)
HALIDE_REGISTER_GENERATOR(bromide::halide::ReplaceValues, replace_values)
