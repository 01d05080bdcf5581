#include "one_pass/look_back.h"

#include "common/tuning.h"
#include "one_pass/helper_calls.h"

namespace bromide::halide {

using namespace Halide;

Func LookBack::sums_to_the_left(const Func& totals, const Expr& lines, const Expr& lines_inside) {
    return sums_before(totals, lines, lines_inside, {tiles_.x, tiles_.across(), tiles_.y, tiles_.down()});
}

Func LookBack::sums_above(const Func& totals, const Expr& lines, const Expr& lines_inside) {
    return sums_before(totals, lines, lines_inside, {tiles_.y, tiles_.down(), tiles_.x, tiles_.across()});
}

Func LookBack::sums_before(const Func& totals, const Expr& lines, const Expr& lines_inside,
                           const Place& place) {
    const Type type = totals.type();
    const int bytes = 2 * type.bytes();
    const int line_threads = caller_ == By::warp ? warp_threads : 1;
    const Var thread("thread_of_lines");
    const Expr line = thread / line_threads;

    // Each level has at most an eighth of the statuses of the one below, so the upper ones add at most a
    // seventh.
    const Expr last_tile = place.tile_count - 1, stride = lines_inside * bytes;
    const Expr chain_bytes = cast<int64_t>(last_tile + last_tile / 7) * stride;
    const Expr first_status =
        address_of(statuses_(0)) + cast<uint64_t>(status_bytes_ + place.chain * chain_bytes + line * bytes);
    status_bytes_ += place.chain_count * chain_bytes;

    const auto if_inside = [&](const Expr& number) { return select(line < lines_inside, number, 0); };
    const std::string helper = (caller_ == By::warp ? "warp_look_back_" : "thread_look_back_") +
                               std::string(type.is_float() ? "f" : "u") + std::to_string(type.bits());
    Func sums("earlier_tiles");
    sums(thread, tiles_.x, tiles_.y) = call_helper(helper, type,
                                                   {totals(line, tiles_.x, tiles_.y), first_status, stride,
                                                    if_inside(place.tile), if_inside(last_tile)});
    stages_.push_back({sums, lines * line_threads});

    const Var each_line("line");
    Func of_lines("earlier_tiles_of_lines");
    of_lines(each_line, tiles_.x, tiles_.y) = sums(each_line * line_threads, tiles_.x, tiles_.y);
    return of_lines;
}

void LookBack::schedule(const LoopLevel& block) {
    for (const auto& [sums, threads] : stages_) {
        tiles_.share_out(sums, threads, block);
    }
    constexpr int lanes = 4, block_threads = 512, block_words = lanes * block_threads;
    const Expr blocks = cast<int>(status_bytes_ / (block_words * 4)) + 1;
    const Var own_block("own_block"), thread("thread");
    statuses_.compute_root()
        .bound(word_, 0, blocks * block_words)
        .vectorize(word_, lanes)
        .gpu_tile(word_, own_block, thread, block_threads);
}

}  // namespace bromide::halide
