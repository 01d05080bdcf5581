// The steps of a look that work sample by sample. Each maps a sample, and then moves the source towards that
// as common/blend.h says.

#include "blend/blend_generator.h"
#include "blend/field.h"
#include "common/float_cells.h"
#include "transfer/curve_table.h"

namespace bromide::halide {

using namespace Halide;

namespace {

/// The result lies between two levels, so it needs no clamp.
Expr rounded(const Type& type, const Expr& value) {
    return cast(type, cast<int>(value + 0.5F));
}

/// Converts a number below 2^23 by writing it into the mantissa of the float 2^23. That spares a GPU's
/// slow conversion unit, which the mask and the result keep busy.
Expr float_by_bits(const Expr& number) {
    return strict_float(reinterpret<float>(cast<uint32_t>(number) | Expr(0x4b000000U)) - 8388608.0F);
}

}  // namespace

/// Curves for integers under a mask. `changes` has a column for each level and a row for each of four
/// channels.
class BlendLevels : public BlendGenerator<BlendLevels> {
public:
    ImageInput changes{"changes"};
    ImageOutput output{"output"};

    void configure() {
        declare_images();
        changes.declare(Float(32), get_target());
    }

    void generate() {
        const Func samples = source.read(output.lead());
        levels(x, y) = on_gpu() && has_bytes() ? Expr(wide_levels(source.loads(), output.lead())(x, y))
                                               : cast<int>(samples(x, y));
        const Expr level = on_gpu() ? float_by_bits(levels(x, y)) : cast<float>(levels(x, y));
        const Expr change = has_bytes() ? change_of_byte() : change_of_word();
        Func result("result");
        result(x, y) = rounded(input_type, level + share_of(cover()) * change);

        const Consumer consumer = output.write(result);
        on_gpu() ? schedule_gpu(consumer) : schedule_host(consumer);
    }

private:
    bool has_bytes() const { return input_type.value().bits() == 8; }
    Expr weakened(const Expr& change) const { return strict_float(change * blend.strength); }

    // The lookups carry floats as integers, which a CPU loads and stores faster one at a time.

    Expr change_of_word() {
        lookups(x, y) = reinterpret<uint32_t>(changes.read_inside()(levels(x, y), channel()));
        return weakened(reinterpret<float>(lookups(x, y)));
    }

    /// A table for bytes is small enough to be weakened in every call. On the host each position in the
    /// period has its own row, which is then at a constant address.
    Expr change_of_byte() {
        const Expr row = on_gpu() ? Expr(y) : channel_of(y, channels(), get_target());
        table(x, y) = reinterpret<uint32_t>(weakened(changes.read_inside()(x, row)));
        lookups(x, y) = table(levels(x, y), on_gpu() ? channel() : x % channel_period);
        return reinterpret<float>(lookups(x, y));
    }

    void schedule_host(const Consumer& consumer) {
        schedule_with_lookups(consumer, lookups);
        if (has_bytes()) {
            table.compute_root().bound(x, 0, 256).bound(y, 0, channel_period).vectorize(x, 16);
        }
    }

    void schedule_gpu(const Consumer& consumer) {
        const LoopLevel block = schedule_pointwise_gpu(consumer, loads(), tuning.value());
        if (has_bytes()) {
            share_byte_table(table, block, tuning.block_threads);
        }
    }

    Func levels{"levels"}, table{"table"}, lookups{"lookups"};
};

/// The table for `transfer` that makes a part of those changes everywhere. A slider then costs no upload.
class WeakenLevels : public VariantGenerator<WeakenLevels> {
public:
    ImageInput changes{"changes"};
    GeneratorInput<float> strength{"strength"};
    ImageOutput output{"output"};
    PointwiseParams tuning{PointwiseTuning{64, 1}};

    void configure() {
        changes.declare(Float(32), get_target());
        output.declare(output_type, get_target());
    }

    void generate() {
        const Var level("level"), channel("channel");
        Func results("results");
        results(level, channel) = rounded(
            output_type, cast<float>(level) + strict_float(changes.read()(level, channel) * strength));
        schedule_pointwise(output.write(results), {}, get_target(), tuning.value());
    }
};

/// Evenly spaced curves for floats, from the table that `transfer` takes.
class BlendCurves : public BlendGenerator<BlendCurves> {
public:
    ImageInput table{"table"};
    ImageOutput output{"output"};

    void configure() {
        declare_images();
        table.declare(Float(32), get_target());
    }

    void generate() {
        const Func samples = source.read();
        const Block curved = transfer(samples, curves_in(table), channels(), get_target(), tuning.value());
        const Consumer consumer = output.write(blended_floats(samples(x, y), curved.result()(x, y)));
        curved.schedule(consumer, loads());
        schedule_covers_host(consumer);
    }
};

/// PointCurves for floats. Each cell has a line: a point's input and output, the slope, and a float of
/// padding. The curves map `input`, which is the source or what earlier steps made of it.
class BlendPoints : public BlendGenerator<BlendPoints> {
public:
    ImageInput input{"input"};
    ImageInput spans{"spans"};
    GeneratorInput<Buffer<float, 2>> lines{"lines"};
    ImageOutput output{"output"};

    void configure() {
        declare_images();
        input.declare(Float(32), get_target());
        spans.declare(UInt(32), get_target());
    }

    void generate() {
        lines.dim(0).set_min(0).dim(1).set_min(0);
        const Expr sample = finite_or_zero(input.read()(x, y));
        const Expr cell =
            unsafe_promise_clamped(cell_of(sample, spans.read_inside(), channel()), 0, lines.width() / 4 - 1);
        Func mapped("mapped");
        mapped(x, y) =
            lines(4 * cell + 1, 0) + strict_float(sample - lines(4 * cell, 0)) * lines(4 * cell + 2, 0);

        const Consumer consumer = output.write(blended_floats(source.read()(x, y), mapped(x, y)));
        if (on_gpu()) {
            std::vector<Func> early = loads();
            early.push_back(mapped);
            schedule_pointwise_gpu(consumer, early, tuning.value());
        } else {
            schedule_with_lookups(consumer, mapped);
        }
    }
};

/// A ColourField for floats.
class BlendField : public BlendGenerator<BlendField> {
public:
    ImageInput input{"input"};
    FieldInput field;
    ImageOutput output{"output"};

    void configure() {
        declare_images();
        input.declare(Float(32), get_target());
    }

    void generate() {
        rows(x, y) = field.widened(pixel_of(x, channels(), get_target()), channel(), y);
        const Expr inside = on_gpu() ? min(x, output.row_samples() - 1) : Expr(x);
        const Expr mapped = field.applied(finite_or_zero(input.read()(x, y)), y,
                                          [&](const Expr& row) { return Tuple(rows(inside, row)); });
        const Consumer consumer = output.write(blended_floats(source.read()(x, y), mapped));
        on_gpu() ? schedule_gpu(consumer) : schedule_host(consumer);
    }

private:
    void schedule_host(const Consumer& consumer) {
        field.compute_first(rows, y).parallel(y);
        schedule_pointwise_host(consumer, get_target(), HostLoop::vectors);
        schedule_covers_host(consumer);
    }

    void schedule_gpu(const Consumer& consumer) {
        const Var block("block"), thread("thread");
        field.compute_first(rows, y).gpu_tile(x, block, thread, 64, TailStrategy::GuardWithIf).gpu_blocks(y);
        schedule_pointwise_gpu(consumer, loads(), tuning.value());
    }

    Func rows{"rows"};
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::BlendLevels, blend_levels)
HALIDE_REGISTER_GENERATOR(bromide::halide::WeakenLevels, weaken_levels)
HALIDE_REGISTER_GENERATOR(bromide::halide::BlendCurves, blend_curves)
HALIDE_REGISTER_GENERATOR(bromide::halide::BlendPoints, blend_points)
HALIDE_REGISTER_GENERATOR(bromide::halide::BlendField, blend_field)
