#pragma once

#include "looks/methods/exposure.h"

namespace bromide::detail {

/// More odd frames in a row than this are another shot.
constexpr int most_odd_frames = 3;

/// The little that is needed to compare a frame with others.
struct FrameSummary {
    static constexpr int quantile_count = 32;

    bool is_empty = true;
    bool is_flat = true;

    /// Evenly spaced, and then one more that only a thousandth of the samples exceed.
    std::array<Triple, quantile_count + 1> quantiles{};

    /// Where a frame with a thumbnail stands among those that show the same things.
    struct Track {
        int shot = 0;
        Exposure exposure;  ///< From the first frame of the shot to this one.
        float white = 1;    ///< As in SmallPicture.
        Range range;
    };
    bool is_tracked = false;
    Track track;

    /// With no track yet.
    explicit FrameSummary(const Colours& frame);

    bool is_black_or_white() const;
};

}  // namespace bromide::detail
