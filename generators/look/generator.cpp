#include "common/colour_generator.h"
#include "common/gpu_tiles.h"
#include "common/grid.h"

namespace bromide::halide {

using namespace Halide;

/// A grid in one pass.
class MapColours : public ColourGenerator<MapColours> {
public:
    ImageInput input{"input"};
    GridInput grid;
    PixelOutput output{"output"};

    void configure() {
        input.declare(input_type, get_target());
        output.declare(input_type, get_target());
    }

    void generate() {
        const Pixel source = read(input);
        const Rgb mapped = grid.look_up(source.colour);
        const Rgb result = each_channel([&](int c) { return as_sample(mapped[c], source.colour[c]); });
        grid.schedule(write(output, pixel_of_values(result, source.last_channel)), get_target());
    }
};

/// The same on a GPU for 8-bit pixels whose rows are whole 32-bit words, and a grid over 0..1. The arithmetic
/// is in integers: a node is three fields of 21 bits, each (level + 128) x 4096 / 255, and weights add up to
/// 255. That halves the loads from L1, which set the pace, and one product serves all channels.
///
/// Storing bytes would write each sector of L2 once for each channel, so a block's pixels meet in shared
/// memory and leave as words. A thread's pixels are in one column, so they share nodes. It takes at most
/// 65535 rows: a single block index would need a slow division.
class MapColourWords : public ColourGenerator<MapColourWords> {
public:
    GeneratorParam<int> tile_width{"tile_width", 64};
    GeneratorParam<int> thread_rows{"thread_rows", 8};

    ImageInput input{"input"};
    GeneratorInput<Buffer<uint64_t, 2>> nodes{"nodes"};
    GeneratorInput<int> size{"grid_size"};
    ImageOutput output{"output"};

    void configure() {
        input.declare(UInt(8), get_target());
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
        Expr bits = look_up(each_channel([&](int c) { return cast<int>(samples(first + c, row)); }));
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

    /// Three bytes.
    Expr look_up(const Rgb& levels) {
        nodes.dim(0).set_min(0).dim(1).set_min(0);
        // Just short of a division by 255, so that white is at the far side of the last cell.
        const Rgb cell = each_channel([&](int c) { return levels[c] * ((size - 1) * 257) >> 16; });
        const Tetrahedron around(
            cell, each_channel([&](int c) { return levels[c] * (size - 1) - cell[c] * 255; }), size);
        const std::array<Expr, 4> weights = Tetrahedron::weights(255, around.fractions);

        constexpr uint64_t half_in_each_field = 2048 * (1 + (uint64_t{1} << 21) + (uint64_t{1} << 42));
        Expr sum = Expr(half_in_each_field);
        for (int i = 0; i < 4; ++i) {
            sum += nodes(unsafe_promise_clamped(around.nodes[i], 0, nodes.width() - 1), 0) *
                   cast<uint64_t>(reinterpret<uint32_t>(weights[i]));
        }
        Expr bits = cast<uint32_t>(0);
        for (int c = 0; c < 3; ++c) {
            const Expr level = cast<int>(cast<uint32_t>(sum >> (21 * c + 12)) & 511) - 128;
            bits = bits | cast<uint32_t>(clamp(level, 0, 255)) << (8 * c);
        }
        return bits;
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
HALIDE_REGISTER_GENERATOR(bromide::halide::MapColourWords, map_colour_words)
