#include <bromide/scan.h>

#include "checks.h"
#include "pipeline_call.h"
#include "pipelines/scan.h"

namespace bromide::detail {

namespace {

/// The name of the RowLength, in <bromide/halide/scan.h>, that suits the image.
std::string_view row_mode(const RawView& image) {
    using namespace scan_rows;
    const std::size_t samples = image.row_samples();
    if (image.device.backend() == Backend::host) {
        const bool rows_fill_threads =
            samples <= medium_samples_on_host || image.height >= 4 * host_threads();
        return samples <= small_samples ? "small" : rows_fill_threads ? "medium" : "longest";
    }
    if (image.width <= narrow_pixels) {
        return "narrow";
    }
    return samples <= tiny_samples            ? "tiny"
           : samples <= small_samples         ? "small"
           : samples <= medium_samples_on_gpu ? "medium"
                                              : "longest";
}

/// CUDA's one pass needs enough columns and rows to fill much of a tile, which is 32 x 128, or narrower and
/// taller.
std::string_view column_mode(const RawView& image) {
    if (image.device.backend() != Backend::cuda) {
        return "y";
    }
    if (image.row_samples() <= 16) {
        return image.row_samples() >= 8 && image.height >= 128 ? "y_narrow" : "y_thin";
    }
    return image.height >= 64 ? "y" : "y_thin";
}

/// The columns of a gapless image are the channels of one long row.
RawView as_one_row(RawView view) {
    view.channels = static_cast<int>(view.row_samples());
    view.width = std::exchange(view.height, 1);
    view.row_stride = view.row_samples();
    return view;
}

}  // namespace

void scan(const RawView& image, SampleType type, Axis axis, Scan kind, const RawView& out) {
    constexpr std::string_view op = "scan";
    require_channels(op, image.channels);
    require_output(op, image, out, image.width, image.height, image.channels);
    if (image.empty()) {
        return;
    }
    if (axis == Axis::y && image.row_samples() <= max_channels && image.dense() && out.dense()) {
        scan(as_one_row(image), type, Axis::x, kind, as_one_row(out));
        return;
    }
    const SampleType bits = without_sign(type);
    PipelineCall({op, bits, bits, image.channels, axis == Axis::y ? column_mode(image) : row_mode(image)},
                 image.device)
        .input("input", image)
        .scalar("exclusive", kind == Scan::exclusive)
        .scalar("threads", host_threads())
        .scalar("cache_bytes", Driver::of(image.device).processor_cache_bytes())
        .output("output", out)
        .run();
}

}  // namespace bromide::detail
