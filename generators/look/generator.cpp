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

/// The same on a GPU for 8-bit pixels whose rows are whole 32-bit words. Storing bytes would write each
/// sector of L2 once for each channel, so a block's pixels meet in shared memory and leave as words.
/// It takes at most 65535 rows: a single block index would cost a tenth of its instructions in division.
class MapColourWords : public ColourGenerator<MapColourWords> {
public:
    ImageInput input{"input"};
    GridInput grid;
    ImageOutput output{"output"};

    void configure() {
        input.declare(UInt(8), get_target());
        output.declare(UInt(32), get_target());
    }

    void generate() {
        const int bytes = fixed_channels;
        Func packed("packed"), words("words");
        const Func samples = input.read_inside();
        const Expr first = min(x, input.row_samples() / bytes - 1) * bytes;
        std::vector<Expr> loaded;
        for (int c = 0; c < bytes; ++c) {
            loaded.push_back(samples(first + c, y));
        }
        const Rgb mapped = grid.look_up({loaded[0], loaded[1], loaded[2]});
        Expr bits = cast<uint32_t>(0);
        for (int c = 0; c < bytes; ++c) {
            bits = bits | cast<uint32_t>(c < 3 ? as_sample(mapped[c], loaded[c]) : loaded[c]) << (8 * c);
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
        grid.schedule_one_pixel(LoopLevel(packed, step));
    }
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::MapColours, map_colours)
HALIDE_REGISTER_GENERATOR(bromide::halide::MapColourWords, map_colour_words)
