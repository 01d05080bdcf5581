#pragma once

#include <bromide/colours.h>

#include <map>

#include "looks/selection.h"
#include "looks/tally.h"
#include "progress_part.h"

namespace bromide::detail {

/// Measures one picture of any layout, given in tiles: it turns them into working pixels, chooses the pixels
/// that count, and hands those to a Tally for the picture or for each of its bands.
class Survey {
public:
    /// The mask and the progress in `options` are not used.
    Survey(int picture_width, int picture_height, const PixelFormat& format, Method method,
           const MeasureOptions& options);

    const PixelFormat& format() const { return format_; }

    /// The counts of pixels whose place does not matter.
    void count(const RawPixels& pixels, const OptionalMask& mask, const ProgressPart& progress);

    /// Takes the pixels of a tile at (x, y) that belong to the thumbnails which this pass makes.
    void sample(const RawPixels& tile, int x, int y, const OptionalMask& mask);

    PassState pass_state();

    /// Ends a pass, and returns whether there is another.
    bool next_pass();

    double share_after_pass() const;
    Colours colours() const;

private:
    void count_group(const RawPixels& pixels, const OptionalMask& mask, Tally& tally,
                     const ProgressPart& progress);

    RawPixels group_of(const RawPixels& pixels, int group) const;

    int picture_width_;
    int picture_height_;
    PixelFormat format_;
    MeasureOptions options_;
    std::vector<Tally> tallies_;
    Thumbnail thumbnail_;
    bool is_sampling_;
    std::map<int, Thumbnail> tie_samples_;  ///< For each tally that `looks_for_ties()`.
    Scratch working_, chosen_;
};

}  // namespace bromide::detail
