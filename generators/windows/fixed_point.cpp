// Many OpenCL devices have no doubles, so there a table of floats is summed in 64-bit integers. Each channel
// is counted in its own unit: the smallest power of two in which the sum of all its magnitudes stays near
// 2^62. Only the rounding of each sample to that unit is lost, since the sums themselves are exact.

#include "common/sample_threads.h"
#include "common/variant_generator.h"
#include "windows/wide_number.h"

namespace bromide::halide {

using namespace Halide;

/// The exponent of each channel's unit, for the samples or for their squares. The output is one pixel.
///
/// Such a sum may be far beyond a float's range. So numbers are held as "levels": a float's bits less the
/// last seven, which leaves room for a wider exponent.
class FixedUnits : public VariantGenerator<FixedUnits> {
public:
    ImageInput input{"input"};
    GeneratorInput<bool> of_squares{"of_squares"};
    ImageOutput output{"output"};
    BlockThreads block_threads;

    void configure() {
        input.declare(Float(32), get_target());
        output.declare(Int(32), get_target());
    }

    void generate() {
        const Func samples = input.read();
        const Expr rows = input.height(), width = input.row_samples();
        const Expr groups = clamp(rows / 32, 1, 64), stride = 64 * channels();

        // Four steps, so that no thread has a long loop: parts of columns, columns, 64 pixels, and one.
        const Func parts = total("parts", (rows + groups - 1) / groups, [&](const Expr& i) {
            const Expr row = y + i * groups;
            return select(row < rows, level_of(samples(x, row)), nothing);
        });
        const Func columns = total("columns", groups, [&](const Expr& i) { return parts(x, i); });
        const Func pixels = total("pixels", (width + stride - 1) / stride, [&](const Expr& i) {
            const Expr column = x + i * stride;
            return select(column < width, columns(clamp(column, 0, width - 1), 0), nothing);
        });
        const Func all = total(
            "all", 64, [&](const Expr& i) { return pixels(clamp(x + i * channels(), 0, stride - 1), 0); });

        Func units("units");
        units(x, y) = (all(clamp(x, 0, channels() - 1), 0) >> 16) - 127 - 61;
        schedule_sample_threads(output.write(units), units, 1, block_threads);
    }

private:
    static constexpr int one = 127 << 16, nothing = -one;

    /// Doubling a level falls short of the square by at most an eighth, for which the 63rd bit leaves room.
    Expr level_of(const Expr& sample) const {
        const Expr level = (reinterpret<int>(finite_or_zero(sample)) & INT32_MAX) >> 7;
        return select(of_squares, 2 * level - one, level);
    }

    /// The level of the sum of `count` numbers, which are added as floats relative to the largest so far.
    Func total(const std::string& name, const Expr& count, const std::function<Expr(Expr)>& level_at) {
        const RDom i(0, count);
        Func sum(name + "_sum"), level(name);
        sum(x, y) = {nothing, 0.0F};
        const Expr next = level_at(i), top = max(sum(x, y)[0], next >> 16 << 16);
        const auto relative = [&](const Expr& other) {
            return reinterpret<float>(max(other - top + one, 0) << 7);
        };
        sum(x, y) = {top, sum(x, y)[1] * relative(sum(x, y)[0]) + relative(next)};
        level(x, y) = (reinterpret<int>(sum(x, y)[1]) >> 7) - one + sum(x, y)[0];

        const Var block("block"), thread("thread");
        level.compute_root()
            .split(x, block, thread, block_threads.checked(), TailStrategy::GuardWithIf)
            .gpu_blocks(block, y)
            .gpu_threads(thread)
            .never_partition_all();
        sum.compute_at(level, thread).update().never_partition_all();
        return level;
    }

    Var x{"x"}, y{"y"};
};

/// Each sample, or its square, as the nearest whole number of its channel's units. One that is not finite is
/// 0.
class FixedTerms : public VariantGenerator<FixedTerms> {
public:
    ImageInput input{"input"};
    ImageInput units{"units"};
    GeneratorInput<bool> of_squares{"of_squares"};
    ImageOutput output{"output"};
    BlockThreads block_threads;

    void configure() {
        input.declare(Float(32), get_target());
        units.declare(Int(32), get_target());
        output.declare(Int(64), get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        const Expr bits = reinterpret<int>(finite_or_zero(input.read()(x, y))), biased = bits >> 23 & 255;
        const WideNumber sample((bits & 0x7FFFFF) + select(biased > 0, 1 << 23, 0), max(biased, 1) - 150);
        const WideNumber term(sample.digits * select(of_squares, sample.digits, 1),
                              sample.exponent * select(of_squares, 2, 1));
        const Expr halves = term.digits_at(units.read()(channel_of(x, channels(), get_target()), 0) - 1);
        const Expr magnitude = cast<int64_t>((halves + 1) >> 1);

        Func terms("terms");
        terms(x, y) = select(bits < 0 && !of_squares, -magnitude, magnitude);
        schedule_sample_threads(output.write(terms), terms, 4, block_threads);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::FixedUnits, fixed_units)
HALIDE_REGISTER_GENERATOR(bromide::halide::FixedTerms, fixed_terms)
