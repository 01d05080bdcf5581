// Fills histograms from images.

#include "ops/count.h"

#include <bromide/copy.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "checks.h"
#include "ops/phases.h"
#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/finite_range.h"
#include "pipelines/histogram.h"

namespace bromide::detail {

namespace {

constexpr std::string_view op = "histogram";

constexpr int extreme_columns = 768;  // a multiple of every channel count

/// An image and its optional mask, checked. On a GPU it may be a stack of frames.
class Subject {
public:
    Subject(const RawView& image, SampleType type, const RawView* mask, int frames = 1)
        : type_(type), frames_(frames), views_{image} {
        require_channels(op, image.channels);
        if (mask != nullptr) {
            require_companion(op, "the mask", *mask, image, 1);
            views_.push_back(*mask);
        }
    }

    /// A stack is one piece, since refolding it would mix its frames.
    std::vector<Views> pieces() const {
        if (frames_ > 1) {
            return {views_};
        }
        std::vector<Views> all;
        for_each_piece(views_, [&](const Views& piece) { all.push_back(piece); });
        return all;
    }

    /// Fills two rows for each frame: the least and the greatest sort key in each of `extreme_columns`.
    void find_extremes(const Views& piece, const RawView& keys) const;

    void count(const std::vector<Range>& ranges, Histogram& result) const;
    void count(const std::vector<Range>& ranges, const RawView& counts) const;
    void count(const RawView& ranges, const RawView& counts) const;

private:
    const RawView& image() const { return views_[0]; }

    VariantKey key(std::string_view pipeline, SampleType output) const {
        return {pipeline, type_, output, image().channels, views_.size() > 1 ? "masked" : "all"};
    }

    /// Enough to fill the device, but not so many that clearing and merging their tables costs more than
    /// counting. The frames of a stack fill it four times between them, so that the last blocks leave it idle
    /// only briefly.
    int tasks(const RawView& piece, int table_size) const {
        const bool on_host = piece.device.backend() == Backend::host;
        const int most =
            on_host ? host_threads() * (table_size > 16384 ? 1 : 4) : piece.device.info().compute_units * 4;
        const std::size_t worthwhile =
            piece.row_samples() * piece.height / (on_host ? 65536 + 4 * table_size : 1);
        const int most_in_frame = std::min(most, (4 * most - 1) / frames_ + 1);
        return static_cast<int>(std::clamp<std::size_t>(worthwhile, 1, most_in_frame));
    }

    SampleType type_;
    int frames_;
    Views views_;
};

/// The pipeline's mapping from floats to integers that sort alike.
int32_t sort_key(float value) {
    int32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits < 0 ? bits ^ 0x7fffffff : bits;
}

float from_sort_key(int32_t key) {
    const int32_t bits = key < 0 ? key ^ 0x7fffffff : key;
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

void Subject::find_extremes(const Views& piece, const RawView& keys) const {
    // Without a mask the image stands in for it, unread.
    PipelineCall(key("finite_range", SampleType::int32), image().device)
        .input("input", piece[0])
        .input_or_stand_in("mask", piece.back())
        .scalar("tasks", tasks(piece[0], extreme_columns))
        .scalar("frames", frames_)
        .output("output", keys)
        .run();
}

/// Rows of minima, maxima, and the scales that turn halved samples into bins.
Image<float> range_table(const std::vector<Range>& ranges, int bins, const Device& device) {
    Image<float> table(phase_count, 3);
    const int channels = static_cast<int>(ranges.size());
    for (int c = 0; c < channels; ++c) {
        set_channel_value(table, 0, c, channels, ranges[c].min);
        set_channel_value(table, 1, c, channels, ranges[c].max);
        set_channel_value(table, 2, c, channels,
                          scale_for_halved_samples(bins, ranges[c].min, ranges[c].max));
    }
    return table.to(device);
}

void Subject::count(const std::vector<Range>& ranges, const RawView& counts) const {
    if (image().empty()) {
        bromide::fill(View<uint64_t>(counts), 0);
        return;
    }
    const Image<float> table =
        type_ == SampleType::float32 ? range_table(ranges, counts.width, image().device) : Image<float>();
    count(table.view().raw(), counts);
}

void Subject::count(const RawView& ranges, const RawView& counts) const {
    const bool is_float = type_ == SampleType::float32;
    bool accumulate = false;
    for (const Views& piece : pieces()) {
        // The image stands in, unread, for a mask or ranges that the variant does not have.
        PipelineCall(key(op, SampleType::uint64), image().device)
            .input("input", piece[0])
            .input_or_stand_in("mask", piece.back())
            .scalar("tasks", tasks(piece[0], counts.width * counts.height))
            .scalar("frames", frames_)
            .input_or_stand_in("ranges", is_float ? ranges : piece[0])
            .scalar("accumulate", std::exchange(accumulate, true))
            .updated_output("output", counts)
            .run();
    }
}

void Subject::count(const std::vector<Range>& ranges, Histogram& result) const {
    if (image().device.backend() == Backend::host) {
        count(ranges, result.counts().raw());
        return;
    }
    Image<uint64_t> counts(result.bins(), image().channels, 1, image().device, uninitialized);
    count(ranges, counts.view().raw());
    bromide::copy(counts, result.counts());
}

}  // namespace

void FiniteRanges::add(const RawView& image, const RawView* mask) {
    const Subject subject(image, SampleType::float32, mask);
    for (const Views& piece : subject.pieces()) {
        Image<int32_t> found(extreme_columns, 2, 1, image.device, uninitialized);
        subject.find_extremes(piece, found.view().raw());
        const Image<int32_t> keys = found.to(Device());
        for (int x = 0; x < keys.width(); ++x) {
            const int channel = x % image.channels;
            least_[channel] = std::min(least_[channel], keys(x, 0));
            greatest_[channel] = std::max(greatest_[channel], keys(x, 1));
        }
    }
}

void FiniteRanges::add(int channel, const Range& range) {
    if (range.min <= range.max) {
        least_.at(channel) = std::min(least_.at(channel), sort_key(range.min));
        greatest_.at(channel) = std::max(greatest_.at(channel), sort_key(range.max));
    }
}

std::vector<Range> FiniteRanges::of_channels(int count, const Range& if_empty) const {
    std::vector<Range> ranges(count, if_empty);
    for (int c = 0; c < count; ++c) {
        if (least_[c] <= greatest_[c]) {
            ranges[c] = {from_sort_key(least_[c]), from_sort_key(greatest_[c])};
        }
    }
    return ranges;
}

Histogram float_histogram(const RawView& image, const RawView* mask, int bins,
                          const std::vector<Range>& ranges) {
    const Subject subject(image, SampleType::float32, mask);
    Histogram result(bins, ranges);
    subject.count(ranges, result);
    return result;
}

Image<int32_t> frame_extremes(const RawView& stack, int frames) {
    const Subject subject(stack, SampleType::float32, nullptr, frames);
    const std::vector<Views> pieces = subject.pieces();
    const int count = static_cast<int>(pieces.size());
    Image<int32_t> keys(count * extreme_columns, 2 * frames, 1, stack.device, uninitialized);
    for (int i = 0; i < count; ++i) {
        subject.find_extremes(pieces[i],
                              keys.region({i * extreme_columns, 0, extreme_columns, 2 * frames}).raw());
    }
    return keys;
}

void count_frames(const RawView& stack, SampleType type, int frames, const RawView& ranges,
                  const RawView& counts) {
    Subject(stack, type, nullptr, frames).count(ranges, counts);
}

Histogram histogram(const RawView& image, SampleType type, const RawView* mask, const FloatBins& bins) {
    const Subject subject(image, type, mask);
    if (type != SampleType::float32) {
        Histogram result(type, image.channels);
        subject.count(std::vector<Range>(), result);
        return result;
    }
    if (bins.range) {
        return float_histogram(image, mask, bins.count, std::vector(image.channels, *bins.range));
    }
    FiniteRanges found;
    found.add(image, mask);
    return float_histogram(image, mask, bins.count, found.of_channels(image.channels));
}

void histogram(const RawView& image, SampleType type, const RawView* mask, const Range* range,
               const RawView& counts) {
    const Subject subject(image, type, mask);
    const bool is_float = type == SampleType::float32;
    if (is_float != (range != nullptr)) {
        fail(ErrorCode::invalid_argument, op,
             is_float ? "float samples need a range" : "only floats take a range");
    }
    if (is_float) {
        require_valid_bins(counts.width, *range);
    }
    const int bins = is_float ? counts.width : static_cast<int>(full_scale(type)) + 1;
    require_output(op, image, counts, bins, image.channels, 1);
    subject.count(is_float ? std::vector<Range>(image.channels, *range) : std::vector<Range>(), counts);
}

}  // namespace bromide::detail
