// The definition: a colour's result is the blend of the four nodes of the grid's tetrahedron around it.
// common/grid.h has that lookup, and common/blend.h says how a part of the change is made.

#include "blend/field.h"
#include "common/blend.h"
#include "common/colour_generator.h"
#include "common/gpu_tiles.h"
#include "common/grid.h"
#include "look/packed_grid.h"

namespace bromide::halide {

using namespace Halide;

/// A grid in one pass. The mode "plain" makes the whole change, and "blended" a part of it.
class MapColours : public ColourGenerator<MapColours> {
public:
    ImageInput input{"input"};
    GridInput grid;
    BlendInputs blend;
    PixelOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        blend.mask.declare(UInt(8), get_target());
        output.declare(input_type, get_target());
    }

    void generate() {
        const Pixel source = read(input);
        Rgb mapped = grid.look_up(source.colour);
        if (mode.value() == "blended") {
            mapped = part_way(source.colour, mapped);
        }
        const Rgb result = each_channel([&](int c) { return as_sample(mapped[c], source.colour[c]); });
        grid.schedule(write(output, pixel_of_values(result, source.last_channel)), get_target());
    }

private:
    Rgb part_way(const Rgb& samples, const Rgb& mapped) {
        const Type type = input_type;
        const Expr cover = select(blend.has_mask, samples_of(blend.mask)(x, y), 255);
        return each_channel([&](int c) {
            const Expr source = as_number(samples[c]);
            if (type.is_float()) {
                // So that a mask of 255 gives the same bits as no mask.
                return select(cover == 255 && blend.strength == 1, mapped[c],
                              blend.partly(source, mapped[c] - source, cover));
            }
            return blend.partly(source, clamp_from_zero(mapped[c], white_of(type)) - source, cover);
        });
    }
};

/// A grid and then a ColourField, in one pass on the host. As two steps they would take the picture through
/// floats, which is three times as slow.
class MapColoursByPlace : public ColourGenerator<MapColoursByPlace> {
public:
    ImageInput input{"input"};
    GridInput grid;
    FieldInput field;
    BlendInputs blend;
    PixelOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        blend.mask.declare(UInt(8), get_target());
        output.declare(input_type, get_target());
    }

    void generate() {
        const float white = white_of(input_type);
        const Tuple node = field.widened(x, channel, y);
        rows(x, y, channel) = {node[0], node[1] * white};

        const Pixel source = read(input);
        const Rgb mapped = grid.look_up(source.colour);
        const Expr cover = select(blend.has_mask, samples_of(blend.mask)(x, y), 255);
        const Rgb result = each_channel([&](int c) {
            const Expr own = as_number(source.colour[c]);
            const Expr wanted =
                field.applied(mapped[c], y, [&](const Expr& row) { return Tuple(rows(x, row, c)); });
            return as_sample(blend.partly(own, clamp_from_zero(wanted, white) - own, cover),
                             source.colour[c]);
        });
        schedule(write(output, pixel_of_values(result, source.last_channel)));
    }

private:
    void schedule(const LoopLevel& strip) {
        grid.schedule(strip, get_target());
        field.compute_first(rows, y).bound(channel, 0, 3).reorder(channel, x, y).unroll(channel).parallel(y);
    }

    Var channel{"channel"};
    Func rows{"rows"};
};

/// A packed grid, a pixel at a time. It serves the columns that MapColourWords cannot, with the same results.
class MapPackedColours : public ColourGenerator<MapPackedColours> {
public:
    ImageInput input{"input"};
    PackedGridInput grid;
    BlendInputs blend;
    PixelOutput output{"output"};

    void configure() {
        input.declare(UInt(8), get_target());
        blend.mask.declare(UInt(8), get_target());
        output.declare(UInt(8), get_target());
    }

    void generate() {
        const Pixel source = read(input);
        const Expr cover = select(blend.has_mask, samples_of(blend.mask)(x, y), 255);
        const Rgb levels = grid.look_up(each_channel([&](int c) { return cast<int>(source.colour[c]); }),
                                        PackedGridInput::share_of(cover, blend.strength));
        const Rgb bytes = each_channel([&](int c) { return cast<uint8_t>(levels[c]); });
        write(output, pixel_of_values(bytes, source.last_channel));
    }
};

/// A packed grid, for pixels whose rows are whole 32-bit words. The mode "plain" makes the whole change,
/// "weakened" takes the strength, and "masked" also the mask.
///
/// Storing bytes would write each sector of L2 once for each channel, so a block's pixels meet in shared
/// memory and leave as words. A thread's pixels are in one column, so they share nodes. It takes at most
/// 65535 rows: a single block index would need a slow division.
class MapColourWords : public ColourGenerator<MapColourWords> {
public:
    GeneratorParam<int> tile_width{"tile_width", 64};
    GeneratorParam<int> thread_rows{"thread_rows", 8};

    ImageInput input{"input"};
    PackedGridInput grid;
    BlendInputs blend;
    ImageOutput output{"output"};

    void configure() {
        input.declare(UInt(8), get_target());
        blend.mask.declare(UInt(8), get_target());
        output.declare(UInt(32), get_target());
    }

    void generate() {
        check_choices();
        const int bytes = fixed_channels;
        Func packed("packed"), words("words");
        const Func samples = input.read_inside();
        const Var across("across"), down("down");
        const Expr first = min((across * tile_width + x) * bytes, input.row_samples() - bytes);
        const Expr row = min(down * tile_height() + y, input.height() - 1);
        const Rgb levels =
            grid.look_up(each_channel([&](int c) { return cast<int>(samples(first + c, row)); }),
                         share_at(across * tile_width + x, row));
        Expr bits = levels[0] | levels[1] << 8 | levels[2] << 16;
        if (bytes == 4) {
            bits = bits | cast<uint32_t>(samples(first + 3, row)) << 24;
        }
        packed(x, y, across, down) = bits;

        const int tile_words = tile_width * bytes / 4;
        const Expr byte = cast<uint32_t>(x % tile_words * 4), shift = byte % bytes * 8;
        const auto part = [&](int next) {
            return packed(cast<int>(byte / bytes) + next, y % tile_height(), x / tile_words,
                          y / tile_height());
        };
        words(x, y) = bytes == 4 ? Expr(part(0)) : part(0) >> shift | part(1) << (24 - shift);
        schedule(output.write(words), packed, tile_words);
    }

private:
    int rows_at_once() const { return block_threads.value() / tile_width.value(); }
    int tile_height() const { return rows_at_once() * thread_rows; }

    void check_choices() const {
        checked_choice("tile_width", tile_width, 32, most_block_threads, 32);
        block_threads.checked(tile_width);
        checked_choice("thread_rows", thread_rows, 1, 8);
    }

    Expr share_at(const Expr& column, const Expr& row) {
        if (mode.value() == "plain") {
            return {};
        }
        const Expr cover =
            mode.value() == "masked"
                ? Expr(blend.mask.read_inside()(min(column, blend.mask.row_samples() - 1), row))
                : Expr(255);
        return PackedGridInput::share_of(cover, blend.strength);
    }

    void schedule(const Consumer& consumer, Func packed, int tile_words) {
        const Var across("across"), down("down"), thread("thread"), step("step");
        const Var column("column"), row("row");
        consumer.stage()
            .tile(x, y, across, down, column, row, tile_words, tile_height(), TailStrategy::GuardWithIf)
            .split(row, step, row, rows_at_once())
            .fuse(column, row, thread)
            .reorder(step, thread)
            .gpu_blocks(across, down)
            .gpu_threads(thread)
            .unroll(step)
            .never_partition_all();
        in_shared_memory(packed, consumer.at(across))
            .bound(x, 0, static_cast<int>(tile_width))
            .bound(y, 0, tile_height())
            .split(y, step, y, rows_at_once())
            .fuse(x, y, thread)
            .reorder(step, thread)
            .gpu_threads(thread)
            .unroll(step);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::MapColours, map_colours)
HALIDE_REGISTER_GENERATOR(bromide::halide::MapColoursByPlace, map_colours_by_place)
HALIDE_REGISTER_GENERATOR(bromide::halide::MapPackedColours, map_packed_colours)
HALIDE_REGISTER_GENERATOR(bromide::halide::MapColourWords, map_colour_words)
