#include "table/tiling.h"

#include "common/gpu_tiles.h"
#include "common/tuning.h"

namespace bromide::halide {

using namespace Halide;

namespace {

constexpr int patch_width = 8;

void schedule_lines(Func line_totals, const Tiling& t, const LoopLevel& block, int threads) {
    const Var turn("turn"), thread("thread");
    in_shared_memory(line_totals, block)
        .split(t.line, turn, thread, threads, TailStrategy::GuardWithIf)
        .reorder(turn, thread)
        .gpu_threads(thread)
        .never_partition_all();
}

void schedule_columns(ColumnSums columns, Func along_lines, const RDom& along, const Func& line_totals,
                      const Tiling& t, const LoopLevel& block) {
    columns.schedule(t, block);
    schedule_lines(line_totals, t, block, t.width);
    along_lines.update().unroll(along.x);
}

/// The stages of `totals_by_patches`. A tile has `across` x `down` patches, and each patch has `entries`
/// totals.
struct PatchStages {
    int across, down, entries;
    RDom later;
    Func patch, patch_totals, line_totals;
};

/// A thread keeps its patch in registers, and leaves only the patch's totals in shared memory.
void schedule_patches(PatchStages p, const Tiling& t, const LoopLevel& block) {
    const std::vector<Var> variables = p.patch_totals.args();
    const Var &patch_x = variables.at(0), &patch_y = variables.at(1), &entry = variables.at(2);
    const Var k = p.patch.args().at(0), thread("thread");
    // With the padding, both a tile's columns and its lines spread over the banks.
    in_shared_memory(p.patch_totals, block)
        .bound(patch_x, 0, p.across)
        .bound(patch_y, 0, p.down)
        .bound(entry, 0, p.entries)
        .bound_storage(patch_x, p.across + 1)
        .reorder(entry, patch_x, patch_y)
        .fuse(patch_x, patch_y, thread)
        .gpu_threads(thread)
        .unroll(entry)
        .never_partition_all();
    p.patch.compute_at(p.patch_totals, thread).unroll(k).unroll(t.j).update().unroll(k).unroll(p.later);
    schedule_lines(p.line_totals, t, block, p.across * p.down);
}

/// The samples in `words`, moved down a row, with zeros above and left of the image.
Func padded_samples(const Func& words, Type sample, const Expr& right) {
    const Var x("x"), y("y");
    const int lanes = gpu_lanes(sample);
    // The mask is shifted in two halves, because a shift by 64 is undefined.
    const Expr half_shift = cast<uint32_t>(clamp(right - x * lanes, 0, lanes) * (sample.bits() / 2));
    Func masked("masked_words");
    masked(x, y) = select(y > 0, words(x, y - 1), 0) & (UInt(64).max() << half_shift << half_shift);
    return samples_in(masked, sample, 0, "padded");
}

}  // namespace

ColumnSums::ColumnSums(const Tiling& t, const Shifted& values, const Expr& start, const std::string& name)
    : tile(name), inner(0, t.rows, "inner"), edge(0, t.rows, "edge") {
    const Expr left = t.tile_x * t.width, top = t.tile_y * t.rows;
    const auto sum_down = [&](const RDom& row, const Func& samples) {
        tile(t.i, row, t.tile_x, t.tile_y) =
            select(row == 0, start, tile(t.i, max(row - 1, 0), t.tile_x, t.tile_y)) +
            cast(start.type(), samples(left + t.i, top + row));
    };
    tile(t.i, t.j, t.tile_x, t.tile_y) = undef(start.type());

    // Only tiles at the image's edge pay for boundary checks.
    const Expr covered = values.covers(left, top, t.width, t.rows);
    inner.where(covered);
    edge.where(!covered);
    sum_down(inner, values.inside);
    sum_down(edge, values.anywhere);
}

/// A thread takes a column. The tile's rows are an odd number of words apart, so that a warp can later walk
/// along 32 rows at once with no bank conflicts.
void ColumnSums::schedule(const Tiling& t, const LoopLevel& block) {
    const RVar batch("batch"), row("row");
    in_shared_memory(tile, block)
        .bound(t.i, 0, t.width)
        .bound(t.j, 0, t.rows)
        .bound_storage(t.i, t.width + 1);
    tile.update(0).reorder(inner, t.i).unroll(inner).gpu_threads(t.i).never_partition_all();
    tile.update(1)
        .reorder(edge, t.i)
        .split(edge, batch, row, 8)
        .unroll(row)
        .gpu_threads(t.i)
        .never_partition_all();
}

TileTotals totals_by_columns(const Tiling& t, const Shifted& values, Type sum_type) {
    ColumnSums columns(t, values, cast(sum_type, 0), "tile_columns");
    Func along_lines("along_lines"), line_totals("line_totals"), totals("tile_totals");
    const RDom along(0, t.pixel_batch, 0, t.batches(), "along");
    along_lines(t.line, t.tile_x, t.tile_y) = cast(sum_type, 0);
    along_lines(t.line, t.tile_x, t.tile_y) +=
        t.on_line(columns.tile, t.line, along.y * t.pixel_batch + along.x);
    line_totals(t.line, t.tile_x, t.tile_y) = along_lines(t.line, t.tile_x, t.tile_y);
    totals(t.i, t.tile_x, t.tile_y) =
        select(t.i < t.width, columns.tile(min(t.i, t.width - 1), t.rows - 1, t.tile_x, t.tile_y),
               line_totals(max(t.i - t.width, 0), t.tile_x, t.tile_y));

    return {totals, {columns.tile, line_totals}, t.width, [=](const LoopLevel& block) {
                schedule_columns(columns, along_lines, along, line_totals, t, block);
            }};
}

TileTotals totals_by_patches(const Tiling& t, const Func& words, Type sample, const Expr& right,
                             int patch_rows) {
    const int channels = period_of(t.channels);
    const int across =
        checked_choice("tile_width", t.width, patch_width, most_block_threads, patch_width) / patch_width;
    const int down =
        checked_choice("tile_rows", t.rows, patch_rows, most_block_threads, patch_rows) / patch_rows;
    const int entries = patch_width + patch_rows * channels;
    checked_choice("the patches in a tile", across * down, 1, most_block_threads);
    require_shared_bytes("tile_width, tile_rows and patch_rows",
                         (entries * (across + 1) * down + t.rows * channels) * 4);

    const Var k("k"), entry("entry"), patch_x("patch_x"), patch_y("patch_y");
    Func patch("patch"), patch_totals("patch_totals"), line_totals("line_totals"), totals("tile_totals");
    const auto in_patch = [&](const Expr& column, const Expr& row) {
        return patch(column, row, patch_x, patch_y, t.tile_x, t.tile_y);
    };
    const RDom later(1, patch_rows - 1, "later");
    in_patch(k, t.j) = cast<uint32_t>(padded_samples(words, sample, right)(
        t.tile_x * t.width + patch_x * patch_width + k, t.tile_y * t.rows + patch_y * patch_rows + t.j));
    in_patch(k, later) += in_patch(k, later - 1);

    // A patch's entries are its column totals, and then each row's totals of columns `channels` apart.
    const Expr in_rows = max(entry - patch_width, 0);
    Expr strided = cast<uint32_t>(0);
    for (int column = 0; column < patch_width; ++column) {
        strided += select(in_rows % channels == column % channels, in_patch(column, in_rows / channels), 0);
    }
    patch_totals(patch_x, patch_y, entry, t.tile_x, t.tile_y) =
        select(entry < patch_width, in_patch(min(entry, patch_width - 1), patch_rows - 1), strided);

    const Expr own_row = t.line % t.rows;
    Expr along = cast<uint32_t>(0);
    for (int x = 0; x < across; ++x) {
        const Expr slot = (t.line / t.rows - x * patch_width % channels) % channels;
        along += patch_totals(x, own_row / patch_rows, patch_width + own_row % patch_rows * channels + slot,
                              t.tile_x, t.tile_y);
    }
    line_totals(t.line, t.tile_x, t.tile_y) = along;

    const Expr column = min(t.i, t.width - 1), line = max(t.i - t.width, 0);
    Expr of_column = cast<uint32_t>(0), of_line = line_totals(line, t.tile_x, t.tile_y);
    for (int y = 0; y < down; ++y) {
        of_column += patch_totals(column / patch_width, y, column % patch_width, t.tile_x, t.tile_y);
        const int last_row = (y + 1) * patch_rows - 1;
        of_line += select(last_row < line % t.rows,
                          line_totals(line / t.rows * t.rows + last_row, t.tile_x, t.tile_y), 0);
    }
    totals(t.i, t.tile_x, t.tile_y) = select(t.i < t.width, of_column, of_line);

    const PatchStages stages{across, down, entries, later, patch, patch_totals, line_totals};
    return {totals, {patch, patch_totals, line_totals}, across * down, [=](const LoopLevel& block) {
                schedule_patches(stages, t, block);
            }};
}

}  // namespace bromide::halide
