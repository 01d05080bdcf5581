#pragma once

#include <bromide/detail/pipeline_constants.h>
#include <bromide/histogram.h>

#include <array>
#include <string_view>
#include <vector>

// Filters that work on one channel of floats at a time. generators/common/planes.h is the other side.

namespace bromide::detail {

class PipelineCall;

/// A whole image of one channel.
class Plane {
public:
    /// Its samples are unset.
    Plane(int width, int height, const Device& device) : storage_(width, height, 1, sizeof(float), device) {}

    static Plane like(const RawView& model) { return {model.width, model.height, model.device}; }
    static Plane filled(const RawView& model, float value);

    operator const RawView&() const { return storage_.view(); }
    const RawView& view() const { return storage_.view(); }

private:
    Storage storage_;
};

using Planes = std::vector<Plane>;

/// A call of a pipeline that takes and gives only planes.
PipelineCall plane_call(std::string_view pipeline, const Device& device);

Plane split_plane(const RawView& image, SampleType type, int channel, float gain = 1);

/// Every channel of a float image.
Planes split_planes(const RawView& image);

/// Each channel's factor.
using Gains = std::array<float, max_channels>;
inline constexpr Gains unit_gains{1, 1, 1, 1};

/// Undoes `split_plane` with these gains. Integers are rounded and clamped.
void merge_planes(const Planes& planes, const Gains& gains, SampleType type, const RawView& out);

/// A filter along one axis, from its centre outwards. Behind the centre the taps are times `parity`.
struct Taps {
    std::vector<float> weights;
    float parity = 1;
};

/// Repeats the edges. Both filters have the same length.
Plane convolve(const Plane& plane, const Taps& along_x, const Taps& along_y);

/// The range of each channel; for integers, the type's. Throws if a sample is NaN or infinite.
std::vector<Range> require_finite(std::string_view op, std::string_view role, const RawView& image,
                                  SampleType type = SampleType::float32);

/// Throws if a sample is NaN or beyond +-`most`.
void require_magnitude(std::string_view op, std::string_view role, const RawView& image, SampleType type,
                       float most);

}  // namespace bromide::detail
