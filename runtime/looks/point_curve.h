#pragma once

#include <bromide/look.h>

namespace bromide::detail {

class PipelineCall;

void require_valid(const PointCurve& curve);

inline PointCurve inverse_of(const PointCurve& rising) {
    return {rising.outputs, rising.inputs};
}

/// PointCurves on a device, for float images. Alpha passes through.
class BakedPoints {
public:
    /// `curves` are three, and the first serves a grey image.
    BakedPoints(const std::vector<PointCurve>& curves, int channels, const Device& device);

    /// Adds the arguments `spans` and `lines` of the pipeline blend_points.
    PipelineCall& pass(PipelineCall& call) const;

private:
    Image<uint32_t> spans_;
    Image<float> lines_;
};

}  // namespace bromide::detail
