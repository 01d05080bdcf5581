#pragma once

#include <deque>

#include "looks/sequences/frame_summary.h"

namespace bromide::detail {

/// Summarises the frames in turn, and follows the things in them from one to the next.
class FrameTracker {
public:
    FrameSummary summarise(const Colours& frame);

private:
    FrameSummary::Track follow(const Colours& frame);

    struct Seen {
        SmallPicture picture;
        FrameSummary::Track track;
    };
    std::deque<Seen> recent_;  ///< The latest first.
    int shots_ = 0;
};

}  // namespace bromide::detail
