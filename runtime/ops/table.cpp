#include <bromide/table.h>

#include "checks.h"
#include "ops/sectors.h"
#include "pipeline_call.h"
#include "pipelines/summed_area_table.h"

namespace bromide::detail {

void table(const RawView& image, SampleType type, bool of_squares, const RawView& out, SampleType sum_type) {
    constexpr std::string_view op = "summed_area_table";
    require_channels(op, image.channels);
    require_output(op, image, out, image.width + 1, image.height + 1, image.channels);
    if (image.empty()) {
        const uint64_t zero = 0;
        fill(out, &zero);
        return;
    }
    // A sign matters only where samples are widened.
    const SampleType input = image.element_size == out.element_size ? without_sign(type) : type;
    PipelineCall({op, input, without_sign(sum_type), image.channels, of_squares ? "squares" : "plain"},
                 image.device)
        .input("input", image)
        .input("same_input", image)
        .scalar("threads", host_threads())
        .scalar("cache_bytes", Driver::of(image.device).processor_cache_bytes())
        .scalar("skew", sector_skew(out))
        .output("output", out)
        .run();
}

void require_box_in_table(const RawView& table, const Box& box, int channel) {
    if (box.x < 0 || box.y < 0 || box.width < 0 || box.height < 0 || box.width >= table.width - box.x ||
        box.height >= table.height - box.y || channel < 0 || channel >= table.channels) {
        fail(ErrorCode::invalid_argument, "box_sum", box.width, "x", box.height, " at (", box.x, ", ", box.y,
             ", ", channel, ") is not inside ",
             describe_shape(table.width - 1, table.height - 1, table.channels));
    }
}

}  // namespace bromide::detail
