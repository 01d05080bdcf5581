#include <bromide/transpose.h>

#include <algorithm>

#include "checks.h"
#include "ops/sectors.h"
#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/transpose.h"

namespace bromide::detail {

namespace {

constexpr std::string_view op = "transpose";

struct Part {
    SampleType type;
    std::size_t bytes;
};

constexpr Part parts_widest_first[] = {
    {SampleType::uint64, 8}, {SampleType::uint32, 4}, {SampleType::uint16, 2}, {SampleType::uint8, 1}};

}  // namespace

void transpose(const RawView& image, const RawView& out) {
    require_output(op, image, out, image.height, image.width, image.channels);
    if (image.empty()) {
        return;
    }
    // Pixels move as the widest equal parts that have a variant. Bytes always have one.
    const Backend backend = image.device.backend();
    const bool thin = backend == Backend::host && std::min(image.width, image.height) < transpose_square_side;
    const std::size_t pixel_bytes = image.channels * image.element_size;
    for (const Part& part : parts_widest_first) {
        if (pixel_bytes % part.bytes != 0 || !is_aligned(image, part.bytes) || !is_aligned(out, part.bytes)) {
            continue;
        }
        for (std::string_view mode : {thin ? "gather" : "tiled", "gather"}) {
            const VariantKey key{op, part.type, part.type, static_cast<int>(pixel_bytes / part.bytes), mode};
            if (find_variant(key, backend) != nullptr || (part.bytes == 1 && mode == "gather")) {
                PipelineCall(key, image.device)
                    .input("input", in_parts(image, part.bytes))
                    .scalar("skew", sector_skew(in_parts(out, part.bytes)))
                    .output("output", in_parts(out, part.bytes))
                    .run();
                return;
            }
        }
    }
}

}  // namespace bromide::detail
