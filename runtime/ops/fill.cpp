#include <bromide/copy.h>

#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/fill.h"

namespace bromide::detail {

namespace {

/// `fill_pattern_width` copies of an element of `units` samples, cut into `units` rows. The bytes are
/// rotated so that an element starts at the target's lead.
Storage make_pattern(const void* element, int units, const RawView& target) {
    const std::size_t size = units * target.element_size, lead = lead_of(target) % size;
    std::vector<uint8_t> bytes(fill_pattern_width * size);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = static_cast<const uint8_t*>(element)[(i + size - lead) % size];
    }
    Storage pattern(fill_pattern_width, units, 1, target.element_size, target.device);
    copy(RawView::borrow(bytes.data(), fill_pattern_width, units, 1, fill_pattern_width, target.element_size),
         pattern.view());
    return pattern;
}

}  // namespace

void fill(const RawView& target, const void* element) {
    // Where size and address allow, whole words are written, whose rows need no alignment on a GPU.
    const bool words = target.element_size % 4 == 0 && is_aligned(target, 4);
    const SampleType unit = words ? SampleType::uint32 : SampleType::uint8;
    const RawView pixels = in_parts(target, words ? 4 : 1);
    const int units = pixels.channels / target.channels;

    for_each_piece({pixels}, [&](const Views& piece) {
        const Storage pattern = make_pattern(element, units, piece[0]);
        PipelineCall({"fill", unit, unit, 1}, target.device)
            .input("pattern", pattern.view())
            .output("output", piece[0])
            .run();
    });
}

}  // namespace bromide::detail
