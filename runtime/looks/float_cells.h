#pragma once

#include <bromide/image.h>

#include <cstdint>
#include <vector>

// Cells of any widths over all floats, which a pipeline finds with one lookup.
//
// A float's key is a 32-bit integer that sorts as the float does. The top 16 bits of the key are its span,
// which is a 128th of an octave. Each span is cut into a power of two of equal cells, so cells can be narrow
// where a picture's values or a curve's points are many. generators/common/float_cells.h is the other side.

namespace bromide::detail {

constexpr int span_count = 65536;

uint32_t key_of(float value);
float float_at(uint32_t key);

/// Keys of one span that get cells of their own, each 2^shift keys wide.
struct CutSpan {
    uint32_t first_key;
    uint32_t last_key;
    int shift;

    static CutSpan whole(uint32_t span, int shift) { return {span << 16, span << 16 | 0xffff, shift}; }
    uint32_t cell_count() const { return (last_key >> shift) - (first_key >> shift) + 1; }
};

class FloatCells {
public:
    /// `cuts` rise, one to a span at most. Each run of spans between them is one cell. The cells are numbered
    /// from `first_number` on.
    explicit FloatCells(const std::vector<CutSpan>& cuts, uint32_t first_number = 0);

    /// A cell for each span.
    static FloatCells of_spans();

    /// Each cell's least key.
    const std::vector<uint32_t>& first_keys() const { return first_keys_; }

    /// The `spans` argument of a pipeline, with a row for each channel. Further channels repeat the last.
    static Image<uint32_t> table(const std::vector<FloatCells>& channels, const Device& device);

private:
    std::vector<uint32_t> spans_;  ///< The number of the span's first cell, times 32, plus its shift.
    std::vector<uint32_t> first_keys_;
};

}  // namespace bromide::detail
