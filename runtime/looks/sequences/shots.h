#pragma once

#include "looks/sequences/frame_summary.h"

// Tells which frames of a sequence belong together.

namespace bromide::detail {

/// Some consecutive frames. A null one is no frame's neighbour.
class Shots {
public:
    explicit Shots(std::vector<const FrameSummary*> frames);

    /// The frame and those that continue it, in order. They end at a cut, and leave out odd frames.
    std::vector<int> neighbours_of(int frame) const;

    /// The same, but a short run of frames that stands out only by its exposure gets the frames around it in
    /// its place: it is flicker too.
    std::vector<int> models_for(int frame) const;

private:
    bool continues(int a, int b) const;

    std::vector<const FrameSummary*> frames_;
    std::vector<bool> is_flash_;  ///< Far lighter or darker than the frames on both sides, which agree.
    float shape_limit_;
    float level_limit_;
};

}  // namespace bromide::detail
