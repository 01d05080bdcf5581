#include <bromide/transpose.h>

#include "checks.h"
#include "pieces.h"
#include "pipeline_call.h"

namespace bromide::detail {

namespace {

constexpr std::string_view op = "transpose";

/// The widest parts, with a variant for them, that the pixels of both views can be moved in.
std::pair<VariantKey, std::size_t> choose_parts(const RawView& image, const RawView& out) {
    const std::size_t pixel_bytes = image.channels * image.element_size;
    const auto parts = [&](SampleType type, std::size_t bytes) {
        return std::pair(VariantKey{op, type, type, static_cast<int>(pixel_bytes / bytes)}, bytes);
    };
    const auto fits = [&](std::size_t bytes) {
        return pixel_bytes % bytes == 0 && is_aligned(image, bytes) && is_aligned(out, bytes);
    };
    if (fits(8) && pixel_bytes <= 32) {
        return parts(SampleType::uint64, 8);
    }
    if (fits(4)) {
        return parts(SampleType::uint32, 4);
    }
    return fits(2) && (pixel_bytes == 2 || pixel_bytes == 6) ? parts(SampleType::uint16, 2)
                                                             : parts(SampleType::uint8, 1);
}

}  // namespace

void transpose(const RawView& image, const RawView& out) {
    require_output(op, image, out, image.height, image.width, image.channels);
    if (!image.empty()) {
        const auto [key, bytes] = choose_parts(image, out);
        PipelineCall(key, image.device).input(in_parts(image, bytes)).output(in_parts(out, bytes)).run();
    }
}

}  // namespace bromide::detail
