#include "common/gpu_tiles.h"
#include "look/grid.h"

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
/// memory and leave as words. It takes at most 65535 rows: a single block index would need a slow division.
class MapColourWords : public ColourGenerator<MapColourWords> {
public:
    ImageInput input{"input"};
    GeneratorInput<Buffer<uint64_t, 2>> nodes{"nodes"};
    GeneratorInput<int> size{"grid_size"};
    ImageOutput output{"output"};

    void configure() {
        input.declare(UInt(8), get_target());
        output.declare(UInt(32), get_target());
    }

    void generate() {
        const int bytes = fixed_channels;
        Func packed("packed"), words("words");
        const Func samples = input.read_inside();
        const Expr first = min(x * bytes, input.row_samples() - bytes);
        Expr bits = look_up(each_channel([&](int c) { return cast<int>(samples(first + c, y)); }));
        if (bytes == 4) {
            bits = bits | cast<uint32_t>(samples(first + 3, y)) << 24;
        }
        const Var tile("tile");
        Func pixel("pixel");
        pixel(x, y) = bits;
        packed(x, tile, y) = pixel(tile * tile_pixels + x, y);

        const int tile_words = tile_pixels * bytes / 4;
        const Expr byte = cast<uint32_t>(x % tile_words * 4), shift = byte % bytes * 8;
        const auto part = [&](int next) { return packed(cast<int>(byte / bytes) + next, x / tile_words, y); };
        words(x, y) = bytes == 4 ? Expr(part(0)) : part(0) >> shift | part(1) << (24 - shift);
        schedule(output.write(words), packed, tile_words);
    }

private:
    static constexpr int threads = 256, tile_pixels = 4 * threads;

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
        const Var across("across"), thread("thread"), step("step");
        consumer.stage()
            .split(x, across, step, tile_words, TailStrategy::GuardWithIf)
            .split(step, step, thread, threads)
            .reorder(step, thread, across, y)
            .gpu_blocks(across, y)
            .gpu_threads(thread)
            .unroll(step)
            .never_partition_all();
        in_shared_memory(packed, consumer.at(across))
            .bound(x, 0, tile_pixels)
            .split(x, step, thread, threads)
            .reorder(step, thread)
            .gpu_threads(thread)
            .unroll(step);
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::MapColours, map_colours)
HALIDE_REGISTER_GENERATOR(bromide::halide::MapColourWords, map_colour_words)
