#include "looks/selection.h"

#include <cmath>

#include "checks.h"
#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/measured_pixels.h"

namespace bromide::detail {

bool is_level_of(SampleType type, float value) {
    const double least = type == SampleType::int16 ? -32768 : 0;
    return value >= least && value <= full_scale(type) && value == std::floor(value);
}

void require_nodata(std::string_view op, SampleType type, std::optional<float> nodata) {
    const float value = nodata.value_or(0);
    if (facts_of(type).is_float ? !std::isfinite(value) : !is_level_of(type, value)) {
        fail(ErrorCode::invalid_argument, op, "nodata is ", value, ", which is not a finite ",
             to_string(type), " value");
    }
}

void require_mask(std::string_view op, const OptionalMask& mask, const RawPixels& pixels) {
    if (mask) {
        require_companion(op, "the mask", mask->raw(), shape_of(pixels), 1);
    }
}

void choose_pixels(const WorkingPixels& pixels, const std::optional<RawView>& mask, bool weighs,
                   const RawView& out) {
    const RawView& image = pixels.view;
    // Without a mask the output stands in for it, and its values go unused.
    for_each_piece({image, mask.value_or(out), out}, [&](const Views& piece) {
        PipelineCall({"measured_pixels", pixels.format.type, SampleType::uint8, image.channels}, image.device)
            .input("input", piece[0])
            .input("mask", piece[1])
            .scalar("has_mask", mask.has_value())
            .scalar("weighs", weighs)
            .scalar("last_is_alpha", has_alpha(pixels.format))
            .scalar("has_nodata", pixels.nodata.has_value())
            .scalar("nodata", pixels.nodata.value_or(0))
            .output("output", piece[2])
            .run();
    });
}

}  // namespace bromide::detail
