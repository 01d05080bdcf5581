// A block sums its tile in shared memory, publishes the tile's totals, and then looks back for the totals of
// the earlier tiles, which other blocks of the same kernel publish.

#include "scan/one_pass.h"

#include <numeric>

#include "one_pass/columns.h"
#include "one_pass/loaded_tile.h"
#include "one_pass/prefetch.h"
#include "scan/tile_scan.h"

namespace bromide::halide {

using namespace Halide;

namespace {

void schedule_along_x(LoadedTile tile, const TileScan& scan, LookBack look_back, const Prefetch& prefetch,
                      const Consumer& consumer) {
    const LoopLevel block = scan.schedule(consumer);
    tile.schedule(block);
    look_back.schedule(block);
    prefetch.schedule(block);
}

void schedule_along_y(LoadedTile tile, ColumnScan scan, LookBack look_back, const Prefetch& prefetch,
                      const Consumer& consumer) {
    const LoopLevel block = scan.schedule(consumer);
    tile.schedule(block);
    look_back.schedule(block);
    prefetch.schedule(block);
}

}  // namespace

Block one_pass_scan_x(const Func& input, const Shifted& values, const Shape& shape, const Target& target,
                      bool has_longest_rows, const OnePassTuning& tuning) {
    const int step = std::lcm(warp_threads, period_of(shape.channels));
    // Large tiles look back less often, but the last tile of a short row would be mostly empty. With an odd
    // run, neighbouring threads use different banks of shared memory.
    const bool is_32_bit = input.type().bytes() == 4;
    const int usual_run = is_32_bit ? 31 : has_longest_rows ? 23 : 15;
    const int usual_threads = !is_32_bit ? 192 : !has_longest_rows ? 96 : 256 % step == 0 ? 256 : 192;
    const int threads = checked_choice("pass_threads", chosen_or(tuning.threads, usual_threads), step,
                                       most_block_threads, step);
    const int width = checked_choice("pass_width", chosen_or(tuning.width, threads * usual_run), threads * 4,
                                     threads * 63, threads);
    require_shared_bytes("pass_threads and pass_width", (width + 3 * threads) * input.type().bytes());
    const Tiles tiles{shape.row_samples(), shape.height, width, 1, threads, 1};

    const LoadedTile tile(tiles, values, input.type());
    TileScan scan(tile.samples, shape.channels, {threads, 1, width / threads}, target);
    const Prefetch prefetch(input, shape, tiles, tuning.prefetch_bytes);
    const Var channel("channel");
    Func totals("tile_totals");
    totals(channel, tiles.x, tiles.y) = prefetch.then(scan.total(channel));
    LookBack look_back(tiles, LookBack::By::warp);
    const Func before = look_back.sums_to_the_left(totals, shape.channels, shape.channels);
    scan.start_from(before(scan.channel, scan.tile_x, scan.tile_y));

    return {scan.result, {}, [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_along_x(tile, scan, look_back, prefetch, consumer);
            }};
}

Block one_pass_scan_y(const Func& input, const Shifted& values, const Shape& shape, bool is_narrow,
                      const OnePassTuning& tuning) {
    const Type type = input.type();
    const int usual_rows = !is_narrow ? 128 : type.bytes() == 4 ? 512 : 256;
    const Tiles tiles =
        column_tiles(shape.row_samples(), shape.height, chosen_or(tuning.width, is_narrow ? 16 : 32),
                     chosen_or(tuning.rows, usual_rows), chosen_or(tuning.threads, 128), 16, type, type);
    const LoadedTile tile(tiles, values, type);
    const Prefetch prefetch(input, shape, tiles, tuning.prefetch_bytes);
    const Var run("run");
    Func run_totals("run_totals");
    run_totals(tile.column, run, tiles.x, tiles.y) =
        prefetch.then(totals_of_runs(tile.samples, type)(tile.column, run, tiles.x, tiles.y));
    LookBack look_back(tiles, LookBack::By::thread);
    const ColumnScan scan(tiles, tile.samples, run_totals, look_back);

    return {scan.result, {}, [=](const Consumer& consumer, const std::vector<Func>&) {
                schedule_along_y(tile, scan, look_back, prefetch, consumer);
            }};
}

}  // namespace bromide::halide
