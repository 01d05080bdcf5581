#include <bromide/transfer.h>

#include <cstring>
#include <numeric>

#include "checks.h"
#include "ops/exact/pattern_table.h"
#include "ops/place_on.h"
#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/replace_values.h"

namespace bromide::detail {

namespace {

constexpr std::string_view op = "replace_values";

using Channels = std::vector<Replacements>;

template <class Result>
Result result_at(const Replacements& channel, std::size_t index) {
    Result result;
    std::memcpy(&result, static_cast<const std::byte*>(channel.results) + index * sizeof result,
                sizeof result);
    return result;
}

template <class Bits>
void replace_by_level_table(const RawView& image, const Channels& channels, const RawView& out) {
    Image<Bits> table(1 << 8 * sizeof(Bits), max_channels);
    for (int c = 0; c < image.channels; ++c) {
        const std::vector<uint64_t>& levels = channels[c].values->patterns;
        Bits* row = table.row(c);
        for (std::size_t i = 0; i < levels.size(); ++i) {
            const uint64_t end = i + 1 < levels.size() ? levels[i + 1] : table.width();
            std::fill(row + (i > 0 ? levels[i] : 0), row + end, result_at<Bits>(channels[c], i));
        }
    }
    transfer(image, sample_type<Bits>(), {place_on(image.device, table), image.channels}, out);
}

/// For a value that was never counted. It takes a neighbour's result, as it does in a GPU's search.
uint32_t number_beside(const ValueCounts& values, uint64_t pattern) {
    const auto higher = std::upper_bound(values.patterns.begin(), values.patterns.end(), pattern);
    return std::max<uint32_t>(higher - values.patterns.begin(), 1);
}

template <class Bits, class Result>
void replace_by_hash_tables(const RawView& image, const Channels& channels, const RawView& out) {
    const Runs runs(image);
    // A slot's number is one more than its pattern's index.
    std::vector<PatternTable<Bits>> tables;
    std::vector<std::vector<Result>> results;
    for (const Replacements& channel : channels) {
        const std::vector<uint64_t>& patterns = channel.values->patterns;
        const auto finder =
            tables.emplace_back(patterns.size(), runs.pixels()).finder(channel.values->cleared_bits);
        results.emplace_back(patterns.size() + 1);
        // The commonest values go in first, and so get their first choice of slot.
        const std::vector<uint64_t>& counts = channel.values->counts;
        const uint64_t mean = std::accumulate(counts.begin(), counts.end(), uint64_t{0}) / counts.size();
        for (const bool common : {true, false}) {
            for (uint32_t i = 0; i < patterns.size(); ++i) {
                if ((counts[i] > mean / 4) == common) {
                    finder.find(static_cast<Bits>(patterns[i])) = {static_cast<Bits>(patterns[i]), i + 1};
                    results.back()[i + 1] = result_at<Result>(channel, i);
                }
            }
        }
    }
    const auto replace_run = [&](int x, int y, int length) {
        const std::ptrdiff_t step = image.channels;
        for (int c = 0; c < step; ++c) {
            const auto finder = tables[c].finder(channels[c].values->cleared_bits);
            const auto kept = static_cast<Bits>(kept_bits(finder.cleared_bits));
            const Result* of_number = results[c].data();
            const auto* from = static_cast<const Bits*>(image.host_address(x, y, c));
            auto* to = static_cast<Result*>(out.host_address(x, y, c));
            for (int i = 0; i < length; ++i) {
                const Bits pattern = from[i * step] & kept;
                const uint32_t number = finder.find(pattern).number;
                to[i * step] = of_number[number != 0 ? number : number_beside(*channels[c].values, pattern)];
            }
        }
    };
    for_each_in_parallel(runs.tasks(), [&](int task) { runs.for_each(task, replace_run); });
}

template <class Bits, class Result>
void replace_by_search(const RawView& image, const Channels& channels, const RawView& out) {
    std::size_t longest = 0;
    for (const Replacements& channel : channels) {
        longest = std::max(longest, channel.values->patterns.size());
    }
    // A shorter row repeats its last entry.
    Image<uint64_t> patterns(static_cast<int>(longest), image.channels);
    Image<Result> results(static_cast<int>(longest), image.channels);
    for (int c = 0; c < image.channels; ++c) {
        const std::vector<uint64_t>& own = channels[c].values->patterns;
        for (int i = 0; i < patterns.width(); ++i) {
            const std::size_t index = std::min<std::size_t>(i, own.size() - 1);
            patterns(i, c) = own[index];
            results(i, c) = result_at<Result>(channels[c], index);
        }
    }
    patterns = patterns.to(image.device);
    results = results.to(image.device);
    for_each_piece({image, out}, [&](const Views& piece) {
        PipelineCall({op, sample_type<Bits>(), sample_type<Result>(), image.channels}, image.device)
            .input("input", piece[0])
            .input("patterns", patterns.view().raw())
            .input("results", results.view().raw())
            .output("output", piece[1])
            .run();
    });
}

template <class Bits, class Result>
void replace(const RawView& image, const Channels& channels, const RawView& out) {
    if constexpr (sizeof(Result) != sizeof(Bits) && sizeof(Result) < std::max<std::size_t>(sizeof(Bits), 4)) {
        fail(ErrorCode::invalid_argument, op, "samples of ", 8 * sizeof(Bits),
             " bits cannot have results of ", 8 * sizeof(Result));
    } else {
        if constexpr (sizeof(Result) <= 2) {
            if (suits_level_table(image)) {
                replace_by_level_table<Bits>(image, channels, out);
                return;
            }
        }
        image.device.backend() == Backend::host ? replace_by_hash_tables<Bits, Result>(image, channels, out)
                                                : replace_by_search<Bits, Result>(image, channels, out);
    }
}

}  // namespace

void require_result_for_each(const std::vector<ValueCounts>& values, const std::vector<std::size_t>& sizes) {
    const auto has_size = [](const ValueCounts& own, std::size_t size) {
        return own.patterns.size() == size;
    };
    if (!std::equal(values.begin(), values.end(), sizes.begin(), sizes.end(), has_size)) {
        fail(ErrorCode::shape_mismatch, op, "each channel needs one result for each of its patterns");
    }
}

void replace_values(const RawView& image, const Channels& channels, const RawView& out) {
    require_channels(op, image.channels);
    if (image.element_size == out.element_size) {
        require_elementwise_output(op, image, out);
    } else {
        require_output(op, image, out, image.width, image.height, image.channels);
    }
    if (image.empty()) {
        return;
    }
    const auto suits_image = [&](const Replacements& channel) {
        require_valid(op, *channel.values);
        return channel.values->type.bytes == static_cast<int>(image.element_size) &&
               !channel.values->patterns.empty();
    };
    if (static_cast<int>(channels.size()) != image.channels ||
        !std::all_of(channels.begin(), channels.end(), suits_image)) {
        fail(ErrorCode::shape_mismatch, op, "the values were not counted from ", image.channels,
             " channels of ", 8 * image.element_size, " bits");
    }
    with_bits(image.element_size, [&](auto sample) {
        with_bits(out.element_size,
                  [&](auto result) { replace<decltype(sample), decltype(result)>(image, channels, out); });
    });
}

}  // namespace bromide::detail
