#pragma once

#include <bromide/colours.h>

#include <array>

namespace bromide::detail {

/// The cells in which `distribution` counts colours. Each channel is cut into slabs, and a cell is a slab of
/// each.
class CellGrid {
public:
    /// The most slabs in a channel for which a cell's number is a uint16.
    static constexpr int slabs = 40;

    /// For integer samples with this histogram.
    explicit CellGrid(const Histogram& levels);

    /// For ranked samples, which arrive as codes. `values` has each channel's value for each code.
    CellGrid(const Colours& ranked, const Histogram& codes, const std::vector<std::vector<float>>& values);

    /// The `parts` of the pipeline colour_cells: a column for each level or code, and a row for each channel.
    const Image<uint16_t>& parts() const { return parts_; }

    /// The cells that have pixels, given the histogram of the cells' numbers.
    std::vector<ColourCell> cells(const Histogram& counts) const;

private:
    Image<uint16_t> parts_;
    std::array<std::array<float, slabs>, 3> centres_{};  ///< A slab stands at the mean of its samples.
};

}  // namespace bromide::detail
