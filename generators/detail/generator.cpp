// definition.h says what this computes, and runtime/looks/detail_filter.h has the whole method. These are its
// two ends. The first makes a small picture, with one pixel from each square cell of `side` pixels, and the
// second enlarges what the guided filter found on it.

#include "common/random_bits.h"
#include "common/sample_threads.h"
#include "common/variant_generator.h"

namespace bromide::halide {

using namespace Halide;

/// Takes one pixel from each cell, at a random place, so that no regular pattern can bias the sample. If
/// `has_gaps`, and `seen` is 0 there, it takes another at which it is not.
///
/// The input starts at (`left`, `top`) of the whole picture, and the output at the cell that holds that
/// pixel.
class SampleCells : public VariantGenerator<SampleCells> {
public:
    ImageInput input{"input"};
    ImageInput seen{"seen"};
    GeneratorInput<bool> has_gaps{"has_gaps"};
    GeneratorInput<int> side{"side"};
    GeneratorInput<int> left{"left"};
    GeneratorInput<int> top{"top"};
    ImageOutput output{"output"};
    BlockThreads block_threads;

    void configure() {
        input.declare(input_type, get_target());
        seen.declare(UInt(8), get_target());
        output.declare(input_type, get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        const Shape shape = shape_of(input);
        // The host chooses once for each pixel. On a GPU each sample's thread chooses for itself.
        const Expr pixel = pixel_of(x, channels(), get_target());
        const Expr column = (on_gpu() ? pixel : x) + left / side, row = y + top / side;
        // The place that is `step` on from a random one, going round the cell.
        const auto along = [&](const Expr& cell, int axis, const Expr& step) {
            const Expr place =
                cast<int>((random_bits(column, row, axis) >> 16) * cast<uint32_t>(side) >> 16) + step;
            return cell * side + select(place < side, place, place - side);
        };
        const auto place = [&](const Expr& right, const Expr& down) {
            return Tuple(clamp(along(column, 0, right) - left, 0, shape.width - 1),
                         clamp(along(row, 1, down) - top, 0, shape.height - 1));
        };

        Func chosen("chosen"), cells("cells");
        chosen(x, y) = place(0, 0);
        // The random place is tried last, so that it wins if it is seen.
        const RDom tries(0, side, 0, select(has_gaps, side, 0), "tries");
        const Tuple other = place(side - 1 - tries.x, side - 1 - tries.y);
        chosen(x, y) = select(seen.read_inside()(other[0], other[1]) != 0, other, Tuple(chosen(x, y)));

        const Expr last = (left + shape.width - 1) / side - left / side;
        const Tuple source = chosen(on_gpu() ? x : unsafe_promise_clamped(pixel, 0, last), y);
        const Expr sample = source[0] * channels() + channel_of(x, channels(), get_target());
        cells(x, y) = input.read_inside()(sample, source[1]);
        const Consumer consumer = output.write(cells);
        if (on_gpu()) {
            schedule_sample_threads(consumer, cells, 1, block_threads);
            chosen.compute_at(cells, x).bound_extent(x, 1).bound_extent(y, 1);
        } else {
            consumer.stage().parallel(consumer.y);
            chosen.compute_at(consumer.at(consumer.y)).vectorize(x, 8);
            chosen.update().reorder(x, tries.x, tries.y).vectorize(x, 8);
        }
    }
};

/// slope x input + offset, as floats, where the input's white is 1. The slopes and the offsets stand at the
/// centres of cells, and are blended bilinearly. The input starts at (`left`, `top`) from their first corner.
class SpreadFits : public VariantGenerator<SpreadFits> {
public:
    ImageInput input{"input"};
    ImageInput slopes{"slopes"};
    ImageInput offsets{"offsets"};
    GeneratorInput<int> side{"side"};
    GeneratorInput<int> left{"left"};
    GeneratorInput<int> top{"top"};
    ImageOutput output{"output"};
    BlockThreads block_threads;

    void configure() {
        input.declare(input_type, get_target());
        slopes.declare(Float(32), get_target());
        offsets.declare(Float(32), get_target());
        output.declare(Float(32), get_target());
    }

    void generate() {
        const Var x("x"), y("y");
        const Shape cells = shape_of(slopes);
        const Between across(pixel_of(x, channels(), get_target()) + left, side, cells.width);
        const Expr channel = channel_of(x, channels(), get_target());
        Func columns("columns"), widened("widened"), change("change");
        columns(x) = {across.first * channels() + channel, across.second * channels() + channel,
                      across.share};
        const auto along_row = [&](const Func& fits) {
            return blend(fits(columns(x)[0], y), fits(columns(x)[1], y), columns(x)[2]);
        };
        widened(x, y) = {along_row(slopes.read_inside()), along_row(offsets.read_inside())};

        const Between down(y + top, side, cells.height);
        const auto fit = [&](int part) {
            return blend(widened(x, down.first)[part], widened(x, down.second)[part], down.share);
        };
        change(x, y) = fit(0) * (as_number(input.read()(x, y)) * (1 / white_of(input_type))) + fit(1);

        const Consumer consumer = output.write(change);
        if (on_gpu()) {
            schedule_sample_threads(consumer, change, 2, block_threads);
            return;
        }
        // A tile's rows of cells are widened once, so that its own rows need no gathers.
        const Var tile_x("tile_x"), tile_y("tile_y");
        const int lanes = get_target().natural_vector_size<float>();
        consumer.stage()
            .tile(consumer.x, consumer.y, tile_x, tile_y, consumer.x, consumer.y, 1024, 64,
                  TailStrategy::GuardWithIf)
            .fuse(tile_x, tile_y, tile_x)
            .parallel(tile_x)
            .vectorize(consumer.x, 2 * lanes, TailStrategy::GuardWithIf);
        columns.compute_at(consumer.at(tile_x)).vectorize(x, lanes);
        widened.compute_at(consumer.at(tile_x)).vectorize(x, lanes);
    }

private:
    /// The two cells whose centres a pixel lies between, and its share of the second.
    struct Between {
        Between(const Expr& pixel, const Expr& side, const Expr& cells) {
            const Expr span = 2 * max(side, 1), halves = 2 * pixel + 1 - side, cell = halves / span;
            first = clamp(cell, 0, cells - 1);
            second = clamp(cell + 1, 0, cells - 1);
            share = cast<float>(halves - cell * span) / cast<float>(span);
        }

        Expr first, second, share;
    };

    static Expr blend(const Expr& first, const Expr& second, const Expr& share) {
        return first + (second - first) * share;
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::SampleCells, sample_cells)
HALIDE_REGISTER_GENERATOR(bromide::halide::SpreadFits, spread_fits)
