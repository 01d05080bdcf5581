#include <bromide/histogram.h>

#include "checks.h"
#include "ops/exact/value_counts.h"
#include "pieces.h"

namespace bromide::detail {

namespace {

constexpr std::string_view op = "count_values";

std::vector<ValueCounts> count_levels(const RawView& image, NumberType type, const RawView* mask) {
    const SampleType bits = type.bytes == 1 ? SampleType::uint8 : SampleType::uint16;
    const Histogram levels = histogram(image, bits, mask, {});
    std::vector<ValueCounts> channels(image.channels, {type});
    for (int c = 0; c < image.channels; ++c) {
        const uint64_t* counts = levels.counts().row(c);
        for (int level = 0; level < levels.bins(); ++level) {
            // Any level may occur outside a mask.
            if (counts[level] > 0 || mask != nullptr) {
                channels[c].patterns.push_back(level);
                channels[c].counts.push_back(counts[level]);
            }
        }
    }
    return channels;
}

}  // namespace

std::vector<ValueCounts> count_values(const RawView& image, NumberType type, const RawView* mask) {
    require_channels(op, image.channels);
    require_valid(op, {type});
    if (mask != nullptr) {
        require_companion(op, "the mask", *mask, image, 1);
    }
    if (!image.empty() && suits_level_table(image)) {
        return count_levels(image, type, mask);
    }
    const auto count = image.device.backend() == Backend::host ? count_in_hash_tables : count_on_gpu;
    std::vector<ValueCounts> channels(image.channels, {type});
    for_each_piece(mask != nullptr ? Views{image, *mask} : Views{image}, [&](const Views& piece) {
        const std::vector<ValueCounts> found = count(piece[0], type, mask != nullptr ? &piece[1] : nullptr);
        for (int c = 0; c < image.channels; ++c) {
            channels[c] += found[c];
        }
    });
    return channels;
}

}  // namespace bromide::detail
