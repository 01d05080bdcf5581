// A GPU finds a channel's values from their highest bits down. Each pass splits the patterns that are known
// by a few more bits, and the host keeps those that occur.

#include <bromide/copy.h>
#include <bromide/sample_type.h>

#include <algorithm>

#include "ops/exact/value_counts.h"
#include "pipeline_call.h"
#include "pipelines/split_values.h"

namespace bromide::detail {

namespace {

/// How many more bits the next pass can tell apart, with about a million counters at most.
int bits_to_split(const ValueCounts& known) {
    int bits = std::min(known.cleared_bits, 16);
    while (known.patterns.size() << bits > 17 << 16) {
        --bits;
    }
    return bits;
}

ValueCounts split(const ValueCounts& known, const RawView& image, int channel, const RawView& mask) {
    const int bits = bits_to_split(known), parents = static_cast<int>(known.patterns.size());
    ValueCounts finer{known.type, known.cleared_bits - bits};
    const Image<uint64_t> patterns(View<const uint64_t>(known.patterns.data(), parents, 1), image.device);
    const Image<uint32_t> counters(parents << bits, 2, 1, image.device);
    const SampleType type = image.element_size == 4 ? SampleType::uint32 : SampleType::uint64;
    PipelineCall({"split_values", type, SampleType::uint32, image.channels}, image.device)
        .input("input", image)
        .input("mask", mask)
        .input("patterns", patterns.view().raw())
        .scalar("channel", channel)
        .scalar("cleared_bits", finer.cleared_bits)
        .scalar("new_bits", bits)
        .whole_output("counts", counters.view().raw())
        .run();

    const Image<uint32_t> found = counters.to(Device());
    const uint32_t *left_out = found.row(0), *chosen = found.row(1);
    for (int i = 0; i < found.width(); ++i) {
        if (left_out[i] != 0 || chosen[i] != 0) {
            const uint64_t new_part = i & ((1 << bits) - 1);
            finer.patterns.push_back(known.patterns[i >> bits] | new_part << finer.cleared_bits);
            finer.counts.push_back(chosen[i]);
        }
    }
    return finer;
}

}  // namespace

std::vector<ValueCounts> count_on_gpu(const RawView& image, NumberType type, const RawView* mask) {
    // The pipeline repeats a mask's edges, so one white pixel chooses them all.
    Image<uint8_t> white(1, 1, 1, image.device, uninitialized);
    bromide::fill(white, 255);
    std::vector<ValueCounts> channels(image.channels, {type, 8 * type.bytes, {0}, {0}});
    for (int c = 0; c < image.channels; ++c) {
        ValueCounts& values = channels[c];
        while (values.cleared_bits > 0 && values.patterns.size() <= ValueCounts::most_values) {
            values = split(values, image, c, mask != nullptr ? *mask : white.view().raw());
        }
        limit_values(values);
    }
    return channels;
}

}  // namespace bromide::detail
