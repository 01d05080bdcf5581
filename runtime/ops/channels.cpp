#include <bromide/channels.h>

#include "checks.h"
#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/luma.h"
#include "pipelines/visibility_mask.h"

namespace bromide::detail {

namespace {

void reduce_channels(const VariantKey& key, const RawView& image, const RawView& out) {
    require_output(key.op, image, out, image.width, image.height, 1);
    for_each_piece({image, out}, [&](const Views& piece) {
        PipelineCall(key, image.device).input("input", piece[0]).output("output", piece[1]).run();
    });
}

}  // namespace

void luma(const RawView& image, SampleType type, const RawView& out) {
    require_channels("luma", image.channels, 3);
    reduce_channels({"luma", type, type, image.channels}, image, out);
}

void visibility_mask(const RawView& image, SampleType type, const RawView& out) {
    require_channels("visibility_mask", image.channels);
    reduce_channels({"visibility_mask", type, SampleType::uint8, image.channels}, image, out);
}

}  // namespace bromide::detail
