#include "ops/planes.h"

#include <bromide/copy.h>

#include <algorithm>

#include "checks.h"
#include "pipeline_call.h"
#include "pipelines/convolve_plane.h"
#include "pipelines/merge_planes.h"
#include "pipelines/split_plane.h"

namespace bromide::detail {

Plane Plane::filled(const RawView& model, float value) {
    Plane plane = like(model);
    fill(plane, &value);
    return plane;
}

PipelineCall plane_call(std::string_view pipeline, const Device& device) {
    return {{pipeline, SampleType::float32, SampleType::float32, 1}, device};
}

Plane split_plane(const RawView& image, SampleType type, int channel, float gain) {
    Plane plane = Plane::like(image);
    PipelineCall({"split_plane", type, SampleType::float32, image.channels}, image.device)
        .input("input", image)
        .scalar("channel", channel)
        .scalar("gain", gain)
        .whole_output("plane", plane)
        .run();
    return plane;
}

Planes split_planes(const RawView& image) {
    Planes planes;
    for (int c = 0; c < image.channels; ++c) {
        planes.push_back(split_plane(image, SampleType::float32, c));
    }
    return planes;
}

void merge_planes(const Planes& planes, const Gains& gains, SampleType type, const RawView& out) {
    PipelineCall call({"merge_planes", SampleType::float32, type, out.channels}, out.device);
    constexpr std::array<std::string_view, max_channels> plane_names{"planes_0", "planes_1", "planes_2",
                                                                     "planes_3"};
    constexpr std::array<std::string_view, max_channels> gain_names{"gains_0", "gains_1", "gains_2",
                                                                    "gains_3"};
    // The last plane stands in for channels that the image does not have.
    for (int c = 0; c < max_channels; ++c) {
        call.whole_input(plane_names.at(c), planes.at(std::min(c, out.channels - 1)));
    }
    for (int c = 0; c < max_channels; ++c) {
        call.scalar(gain_names.at(c), 1 / gains.at(c));
    }
    call.output("output", out).run();
}

Plane convolve(const Plane& plane, const Taps& along_x, const Taps& along_y) {
    const Device& device = plane.view().device;
    Image<float> table(static_cast<int>(along_x.weights.size()), 2);
    for (int row : {0, 1}) {
        const std::vector<float>& weights = (row == 0 ? along_x : along_y).weights;
        std::copy_n(weights.begin(), table.width(), table.row(row));
        // The pipeline meets the centre twice, once from each side.
        table(0, row) /= 2;
    }
    table = table.to(device);

    Plane result = Plane::like(plane);
    plane_call("convolve_plane", device)
        .whole_input("input", plane)
        .whole_input("taps", table.view().raw())
        .scalar("x_parity", along_x.parity)
        .scalar("y_parity", along_y.parity)
        .whole_output("output", result)
        .run();
    return result;
}

std::vector<Range> require_finite(std::string_view op, std::string_view role, const RawView& image,
                                  SampleType type) {
    std::vector<Range> ranges(image.channels, {0, static_cast<float>(full_scale(type))});
    if (type != SampleType::float32) {
        return ranges;
    }
    // A histogram finds the range of the finite samples, and counts only those.
    const Histogram finite = histogram(image, type, nullptr, FloatBins{1, {}});
    for (int c = 0; c < image.channels; ++c) {
        const uint64_t others = static_cast<uint64_t>(image.width) * image.height - finite.total(c);
        if (others > 0) {
            fail(ErrorCode::invalid_argument, op, "channel ", c, " of ", role, " is NaN or infinite at ",
                 others, others == 1 ? " pixel" : " pixels");
        }
        ranges[c] = finite.range(c);
    }
    return ranges;
}

void require_magnitude(std::string_view op, std::string_view role, const RawView& image, SampleType type,
                       float most) {
    for (const Range& range : require_finite(op, role, image, type)) {
        for (const float extreme : {range.min, range.max}) {
            require_between(op, "a sample of " + std::string(role), extreme, -most, most);
        }
    }
}

}  // namespace bromide::detail
