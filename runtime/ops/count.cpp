// Fills histograms from images.

#include <bromide/copy.h>
#include <bromide/histogram.h>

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

/// An image and its optional mask, checked.
class Subject {
public:
    Subject(const RawView& image, SampleType type, const RawView* mask) : type_(type), views_{image} {
        require_channels(op, image.channels);
        if (mask != nullptr) {
            require_companion(op, "the mask", *mask, image, 1);
            views_.push_back(*mask);
        }
    }

    std::vector<Range> finite_ranges() const;
    void count(const std::vector<Range>& ranges, const RawView& counts) const;

private:
    const RawView& image() const { return views_[0]; }

    VariantKey key(std::string_view pipeline, SampleType output) const {
        return {pipeline, type_, output, image().channels, views_.size() > 1 ? "masked" : "all"};
    }

    /// Enough to fill the device, but not so many that clearing and merging their tables costs more than
    /// counting.
    int tasks(const RawView& piece, int table_size) const {
        const bool on_host = piece.device.backend() == Backend::host;
        const int most =
            on_host ? host_threads() * (table_size > 16384 ? 1 : 4) : piece.device.info().compute_units * 4;
        const std::size_t worthwhile =
            piece.row_samples() * piece.height / (on_host ? 65536 + 4 * table_size : 1);
        return static_cast<int>(std::clamp<std::size_t>(worthwhile, 1, most));
    }

    SampleType type_;
    Views views_;
};

/// The inverse of the pipeline's mapping from floats to integers that sort alike.
float from_sort_key(int32_t key) {
    const int32_t bits = key < 0 ? key ^ 0x7fffffff : key;
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

std::vector<Range> Subject::finite_ranges() const {
    constexpr int columns = 768;  // a multiple of every channel count
    const int channels = image().channels;
    std::vector<int32_t> least(channels, INT32_MAX), greatest(channels, INT32_MIN);
    for_each_piece(views_, [&](const Views& piece) {
        Image<int32_t> keys(columns, 2, 1, image().device, uninitialized);
        // Without a mask the image stands in for it, unread.
        PipelineCall(key("finite_range", SampleType::int32), image().device)
            .input(piece[0])
            .input(piece.back())
            .scalar(tasks(piece[0], columns))
            .output(keys.view().raw())
            .run();
        keys = keys.to(Device());
        for (int x = 0; x < columns; ++x) {
            least[x % channels] = std::min(least[x % channels], keys(x, 0));
            greatest[x % channels] = std::max(greatest[x % channels], keys(x, 1));
        }
    });

    std::vector<Range> ranges(channels);
    for (int c = 0; c < channels; ++c) {
        if (least[c] <= greatest[c]) {
            ranges[c] = {from_sort_key(least[c]), from_sort_key(greatest[c])};
        }
    }
    return ranges;
}

/// Rows of minima, maxima, and bins per 2 units.
Image<float> range_table(const std::vector<Range>& ranges, int bins, const Device& device) {
    Image<float> table(phase_count, 3);
    const int channels = static_cast<int>(ranges.size());
    for (int c = 0; c < channels; ++c) {
        set_channel_value(table, 0, c, channels, ranges[c].min);
        set_channel_value(table, 1, c, channels, ranges[c].max);
        set_channel_value(table, 2, c, channels, entries_per_2_units(bins, ranges[c].min, ranges[c].max));
    }
    return table.to(device);
}

void Subject::count(const std::vector<Range>& ranges, const RawView& counts) const {
    if (image().empty()) {
        bromide::fill(View<uint64_t>(counts), 0);
        return;
    }
    const bool is_float = type_ == SampleType::float32;
    const Image<float> table = is_float ? range_table(ranges, counts.width, image().device) : Image<float>();
    bool accumulate = false;
    for_each_piece(views_, [&](const Views& piece) {
        // The image stands in, unread, for a mask or ranges that the variant does not have.
        PipelineCall(key(op, SampleType::uint64), image().device)
            .input(piece[0])
            .input(piece.back())
            .scalar(tasks(piece[0], counts.width * counts.height))
            .input(is_float ? table.view().raw() : piece[0])
            .scalar(std::exchange(accumulate, true))
            .output(counts)
            .run();
    });
}

}  // namespace

Histogram histogram(const RawView& image, SampleType type, const RawView* mask, const FloatBins& bins) {
    const Subject subject(image, type, mask);
    std::vector<Range> ranges;
    if (type == SampleType::float32) {
        ranges = bins.range ? std::vector<Range>(image.channels, *bins.range) : subject.finite_ranges();
    }
    Histogram result = ranges.empty() ? Histogram(type, image.channels) : Histogram(bins.count, ranges);
    if (image.device.backend() == Backend::host) {
        subject.count(ranges, result.counts().raw());
    } else {
        Image<uint64_t> counts(result.bins(), image.channels, 1, image.device, uninitialized);
        subject.count(ranges, counts.view().raw());
        bromide::copy(counts, result.counts());
    }
    return result;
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
