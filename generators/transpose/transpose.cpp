// A plain transpose would touch a new cache line for every pixel that it reads. So each backend works in
// tiles, which it reads along the input's rows and writes along the result's. The host turns squares of
// samples in its vector registers, and a GPU turns a tile in shared memory.

#include <bromide/halide/transpose.h>

#include "common/gpu_tiles.h"
#include "common/pointwise.h"
#include "common/samples.h"
#include "common/tuning.h"

namespace bromide::halide {

using namespace Halide;

namespace {

Func transposed(const Func& input, const Expr& channels) {
    const Var x("x"), y("y");
    Func result("transposed");
    result(x, y) = input(y * channels + x % channels, x / channels);
    return result;
}

/// Moves one sample at a time, in tiles that use whole cache lines of the input.
void schedule_gather(const Consumer& consumer, int channels) {
    const VarOrRVar across = consumer.loop("across"), down = consumer.loop("down");
    const VarOrRVar step = consumer.loop("step"), lane = consumer.loop("lane"), row = consumer.loop("row");
    consumer.stage()
        .split(consumer.x, step, lane, 8 * channels, TailStrategy::GuardWithIf)
        .split(step, across, step, 16, TailStrategy::GuardWithIf)
        .split(consumer.y, down, row, 64, TailStrategy::GuardWithIf)
        .reorder({lane, step, row, across, down})
        .unroll(lane)
        .parallel(down);
}

/// Squares of samples that are loaded as vectors and turned in registers.
struct Squares {
    Var x{"x"}, y{"y"};
    Func loaded{"loaded"}, turned{"turned"};
    int side;

    explicit Squares(const Func& input)
        : side(input.type().bytes() == 1   ? detail::transpose_square_side
               : input.type().bytes() == 8 ? 4
                                           : 8) {
        loaded(x, y) = input(x, y);
        turned(x, y) = loaded(x, y);
    }

    void schedule(const LoopLevel& square) {
        loaded.compute_at(square).vectorize(x).unroll(y);
        turned.compute_at(square).reorder_storage(y, x).vectorize(x).unroll(y);
    }
};

/// A task takes a tile, and goes through its squares along the input's rows. Going the other way takes twice
/// as long when rows start inside a cache line.
void schedule_squares(Squares squares, const Consumer& consumer) {
    constexpr int tile_rows = 512, tile_pixels = 128;
    const VarOrRVar across = consumer.loop("across"), down = consumer.loop("down");
    const VarOrRVar square_x = consumer.loop("square_x"), square_y = consumer.loop("square_y");
    const VarOrRVar lane = consumer.loop("lane"), row = consumer.loop("row");
    const VarOrRVar task = consumer.loop("task");
    const int side = squares.side;
    consumer.stage()
        .tile(consumer.x, consumer.y, square_x, square_y, lane, row, side, side, TailStrategy::ShiftInwards)
        .tile(square_x, square_y, across, down, square_x, square_y, tile_pixels / side, tile_rows / side,
              TailStrategy::GuardWithIf)
        .reorder({square_y, square_x})
        .fuse(across, down, task)
        .parallel(task)
        .vectorize(lane)
        .unroll(row);
    squares.schedule(consumer.at(square_y));
}

Block one_channel_transpose(const Func& input) {
    const Squares squares(input);
    return {transposed(squares.turned, 1),
            {squares.loaded, squares.turned},
            [=](const Consumer& consumer, const std::vector<Func>&) { schedule_squares(squares, consumer); }};
}

/// A task takes a tile. It writes whole cache lines of the result, and reads runs of the input that are long
/// enough for the prefetcher.
void schedule_interleaving(Squares squares, Func tile, const Consumer& consumer, int channels) {
    constexpr int tile_rows = 1024, tile_pixels = 64;
    const VarOrRVar across = consumer.loop("across"), down = consumer.loop("down");
    const VarOrRVar pixel = consumer.loop("pixel"), channel = consumer.loop("channel");
    const VarOrRVar lane = consumer.loop("lane"), row = consumer.loop("row");
    const VarOrRVar task = consumer.loop("task");
    const Var x = tile.args().at(0), y = tile.args().at(1), square_x("square_x"), square_y("square_y");
    const int side = squares.side;
    consumer.stage()
        .split(consumer.x, pixel, channel, channels, TailStrategy::RoundUp)
        .split(pixel, pixel, lane, side, TailStrategy::ShiftInwards)
        .tile(pixel, consumer.y, across, down, pixel, row, tile_pixels / side, tile_rows,
              TailStrategy::GuardWithIf)
        .fuse(across, down, task)
        .parallel(task)
        .vectorize(lane)
        .unroll(channel);
    tile.compute_at(consumer.at(task))
        .reorder_storage(y, x)
        .bound_storage(y, tile_pixels)
        .tile(x, y, square_x, square_y, x, y, side, side, TailStrategy::ShiftInwards)
        .reorder(y, x)
        .vectorize(y)
        .unroll(x);
    squares.schedule(LoopLevel(tile, square_x));
}

/// For 8-bit pixels of several channels. The rows are turned as if they had one channel, into a tile that
/// stays in the cache. Each row of the result then interleaves one of the tile's rows for each channel. Wider
/// samples gain nothing from this.
Block interleaving_transpose(const Func& input, int channels) {
    const Var x("x"), y("y");
    const Squares squares(input);
    Func tile("tile");
    tile(x, y) = squares.turned(x, y);
    return {transposed(tile, channels),
            {squares.loaded, squares.turned, tile},
            [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_interleaving(squares, tile, consumer, channels);
            }};
}

/// A block reads a tile along the input's rows into shared memory, and writes it along the result's.
struct TiledTranspose {
    Var i{"i"}, j{"j"}, tile_x{"tile_x"}, tile_y{"tile_y"};
    Func tile{"tile"}, result{"transposed"};
    int channels, lanes, width, rows, threads, input_rows;

    TiledTranspose(const Func& input, int channels, const TransposeOptions& options)
        : channels(channels),
          lanes(gpu_lanes(input.type())),
          threads(checked_choice("block_threads", options.gpu.block_threads, 32, most_block_threads)) {
        const int pixel_bytes = input.type().bytes() * channels, most = threads * lanes / channels;
        width = checked_choice("tile_width", chosen_or(options.gpu.tile_width, side_for(pixel_bytes)), 8,
                               most, 8);
        rows =
            checked_choice("tile_rows", chosen_or(options.gpu.tile_rows, side_for(pixel_bytes)), 8, most, 8);
        // A lead can cut through a pixel, and then the tile touches one more.
        const Expr& lead = options.lead;
        input_rows = width + (channels > 1 && constant_of(lead) != 0 ? 1 : 0);
        require_shared_bytes("tile_width and tile_rows", input_rows * stride() * input.type().bytes());

        const Var x("x"), y("y");
        const Expr lead_pixels = divide_up(lead, channels);
        tile(i, j, tile_x, tile_y) = input(tile_y * rows * channels + i, tile_x * width + j - lead_pixels);

        const Expr within = cast<uint32_t>((x + lead) % (width * channels) + (lead_pixels * channels - lead));
        result(x, y) = tile(y % rows * channels + cast<int>(within % channels),
                            unsafe_promise_clamped(cast<int>(within / channels), 0, input_rows - 1),
                            (x + lead) / (width * channels), y / rows);
    }

    /// The tile's rows are an odd number of words apart, so that a column spreads over the banks.
    int stride() const { return rows * channels + std::max(1, lanes / 2); }

    /// How many lines of this many pixels a block moves at once.
    int threads_down(int pixels, int lines) const {
        int down = 1;
        while (pixels * channels / lanes * down * 2 <= threads && down * 2 <= lines) {
            down *= 2;
        }
        return down;
    }

    static int side_for(int pixel_bytes) {
        return pixel_bytes == 1 ? 128 : pixel_bytes <= 6 ? 64 : pixel_bytes <= 24 ? 32 : 16;
    }
};

void schedule_gpu(TiledTranspose t, const Consumer& consumer) {
    const VarOrRVar across = consumer.loop("across"), down = consumer.loop("down"),
                    block = consumer.loop("block");
    const VarOrRVar thread_x = consumer.loop("thread_x"), thread_y = consumer.loop("thread_y");
    const VarOrRVar lane = consumer.loop("lane"), row = consumer.loop("row"),
                    thread = consumer.loop("thread");
    consumer.stage()
        .split(consumer.x, across, thread_x, t.width * t.channels, TailStrategy::GuardWithIf)
        .split(thread_x, thread_x, lane, t.lanes, TailStrategy::GuardWithIf)
        .split(consumer.y, down, row, t.rows, TailStrategy::GuardWithIf)
        .split(row, row, thread_y, t.threads_down(t.width, t.rows), TailStrategy::GuardWithIf)
        .reorder({row, lane, thread_x, thread_y, across, down})
        .fuse(thread_x, thread_y, thread)
        .fuse(across, down, block)
        .gpu_blocks(block)
        .gpu_threads(thread)
        .unroll(row)
        .never_partition_all();
    stores_words(consumer) && t.lanes > 1 ? consumer.stage().vectorize(lane) : consumer.stage().unroll(lane);

    const Var column("column"), part("part"), turn("turn"), line("line"), own_thread("own_thread");
    in_shared_memory(t.tile, consumer.at(block))
        .bound(t.i, 0, t.rows * t.channels)
        .bound(t.j, 0, t.input_rows)
        .bound_storage(t.i, t.stride())
        .split(t.i, column, part, t.lanes)
        .split(t.j, turn, line, t.threads_down(t.rows, t.width), TailStrategy::GuardWithIf)
        .reorder(part, turn, column, line)
        .fuse(column, line, own_thread)
        .gpu_threads(own_thread)
        .unroll(turn)
        .never_partition_all();
    if (t.lanes > 1) {
        const Var half("half");
        t.tile.split(part, half, part, t.lanes / 2).unroll(half).vectorize(part);
    }
}

void schedule_any(const Consumer& consumer, const Target& target, const PointwiseTuning& tuning) {
    if (target.has_gpu_feature()) {
        schedule_pointwise_gpu(consumer, {}, tuning);
    } else {
        schedule_gather(consumer, 1);
    }
}

}  // namespace

Block transpose(const Func& input, int channels, const Target& target, const TransposeOptions& options) {
    if (target.has_gpu_feature()) {
        const TiledTranspose t(input, channels, options);
        return {t.result, {t.tile}, [=](const Consumer& consumer, const std::vector<Func>&) {
                    schedule_gpu(t, consumer);
                }};
    }
    if (channels == 1) {
        return one_channel_transpose(input);
    }
    if (options.bytes_in_registers && input.type().bytes() == 1) {
        return interleaving_transpose(input, channels);
    }
    return {transposed(input, channels), {}, [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_gather(consumer, channels);
            }};
}

Block transpose_any(const Func& input, const Expr& channels, const Target& target,
                    const PointwiseTuning& tuning) {
    return {transposed(input, channels), {}, [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_any(consumer, target, tuning);
            }};
}

}  // namespace bromide::halide
