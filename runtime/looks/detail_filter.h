#pragma once

#include <bromide/apply.h>

#include "pixels/working.h"

// `keep_detail` passes a look's change through the guided filter, with the picture as its guide. The filter's
// slopes and offsets are smooth, so they are found on a small picture and then enlarged (He and Sun's fast
// guided filter). The small picture has one pixel from each square cell, and at most about 1300 cells a side.

namespace bromide::detail {

/// How far from a pixel of the tile lie the pixels that its result depends on.
int detail_reach(const Tile& tile);

/// Call `sample` for each of `bands`, then `fit`, and then `spread` for any parts of the source.
class DetailFilter {
public:
    /// `source` is the place of all the pixels that will be sampled.
    explicit DetailFilter(const Tile& source);

    /// The source's rows, in whole rows of cells. `shape` is the source's.
    std::vector<Band> bands(const RawView& shape) const;

    void sample(const WorkingPixels& pixels, const Band& band);

    /// The small picture, and its place in that of the whole picture.
    const RawView& cells() const { return cells_.view; }
    const Tile& cells_place() const { return cells_place_; }

    /// Takes the look's change to the small picture.
    void fit(const RawView& change);

    /// Writes the filtered change of the pixels that start at `place` in the whole picture.
    void spread(const RawView& pixels, const Box& place, const RawView& change) const;

    /// If any of the pixels is transparent, nodata or not finite: a mask that is 0 there, and 255 elsewhere.
    /// It lasts until the next call.
    std::optional<RawView> mask_of_gaps(const WorkingPixels& pixels);

private:
    Box source_;
    int side_, radius_;
    Tile cells_place_;
    WorkingPixels cells_;
    RawView slopes_, offsets_;
    Scratch for_cells_, for_slopes_, for_offsets_, for_mask_;
};

}  // namespace bromide::detail
