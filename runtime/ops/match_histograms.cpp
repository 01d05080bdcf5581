#include <bromide/match_histograms.h>
#include <bromide/scan.h>
#include <bromide/transfer.h>

#include <algorithm>

#include "checks.h"
#include "ops/count.h"
#include "ops/match.h"
#include "pipeline_call.h"
#include "pipelines/bin_ranges.h"
#include "pipelines/match_tables.h"
#include "pipelines/transfer_frames.h"

namespace bromide::detail {

namespace {

constexpr std::string_view op = "match_histograms";

/// Frames of equal height, one below the other.
struct Stack {
    RawView view;
    int frames;

    Stack part(int first, int count) const {
        const int height = view.height / frames;
        return {view.region({0, first * height, view.width, count * height}), count};
    }

    RawView frame(int index) const { return part(index, 1).view; }

    /// How many frames one call of a pipeline can span.
    std::size_t most_in_a_call() const {
        return max_span(view.device.backend()) / view.row_stride / (view.height / frames);
    }
};

Stack checked_stack(std::string_view role, const RawView& view, int frames) {
    require_channels(op, view.channels);
    if (frames < 1 || view.height % frames != 0) {
        fail(ErrorCode::invalid_argument, op, role, " has ", view.height, " rows, which are not ", frames,
             " frames of equal height");
    }
    return {view, frames};
}

void match_on_host(const Stack& image, const Stack& reference, SampleType type, int bins, const Stack& out) {
    std::vector<Histogram> wanted;
    wanted.reserve(reference.frames);
    for (int i = 0; i < reference.frames; ++i) {
        wanted.push_back(histogram(reference.frame(i), type, nullptr, {bins, {}}));
    }
    for (int i = 0; i < image.frames; ++i) {
        const RawView frame = image.frame(i);
        const auto curves = match(histogram(frame, type, nullptr, {bins, {}}), wanted[i % reference.frames]);
        transfer(frame, type, bake(curves, type, frame.channels, frame.device), out.frame(i));
    }
}

/// How many frames share their launches. More would take much scratch memory, or more blocks than CUDA
/// allows.
int frames_at_once(const Stack& stack, int bins) {
    constexpr int most_counts = 1 << 21, most_frames = 4096;
    const int most = std::min(most_frames, most_counts / (bins * stack.view.channels));
    return static_cast<int>(std::min<std::size_t>(most, stack.most_in_a_call()));
}

/// The histograms of a stack's frames on its GPU, as `match_tables` takes them.
class Counts {
public:
    Counts(const Stack& stack, SampleType type, int bins)
        : rows_(bins, stack.frames * stack.view.channels, 1, stack.view.device, uninitialized) {
        const Device& device = stack.view.device;
        const int channels = stack.view.channels, step = frames_at_once(stack, bins);
        if (type == SampleType::float32) {
            ranges_ = Image<float>(phase_count, 3 * stack.frames, 1, device, uninitialized);
        }
        for (int first = 0; first < stack.frames; first += step) {
            const Stack part = stack.part(first, std::min(step, stack.frames - first));
            RawView ranges;
            if (type == SampleType::float32) {
                ranges = ranges_.region({0, 3 * first, phase_count, 3 * part.frames}).raw();
                const Image<int32_t> keys = frame_extremes(part.view, part.frames);
                PipelineCall({"bin_ranges", SampleType::int32, type, channels}, device)
                    .input("keys", keys.view().raw())
                    .scalar("bins", bins)
                    .output("output", ranges)
                    .run();
            }
            count_frames(part.view, type, part.frames, ranges,
                         rows_.region({0, first * channels, bins, part.frames * channels}).raw());
        }
        // A block of `match_tables` totals 256 counts itself, which saves a launch.
        if (type != SampleType::uint8) {
            rows_ = bromide::scan(rows_);
        }
    }

    RawView rows() const { return rows_.view().raw(); }

    /// For integers the rows stand in, unread.
    RawView ranges() const { return ranges_.empty() ? rows() : ranges_.view().raw(); }

private:
    Image<uint64_t> rows_;
    Image<float> ranges_;
};

void match_on_gpu(const Stack& image, const Stack& reference, SampleType type, int bins, const Stack& out,
                  const ChannelPairs& pairs) {
    const Device& device = image.view.device;
    const int channels = image.view.channels;
    const bool is_float = type == SampleType::float32;
    const int table_width = is_float ? std::max(phase_count, bins + 2) : bins;
    const int table_rows = is_float ? max_channels + 3 : max_channels;

    const Counts wanted(reference, type, bins);
    const int step = std::min(frames_at_once(image, bins), frames_at_once(out, bins));
    for (int first = 0; first < image.frames; first += step) {
        const int frames = std::min(step, image.frames - first);
        const Stack part = image.part(first, frames), result = out.part(first, frames);
        const Counts present(part, type, bins);
        const RawCurves curves{{table_width, frames * table_rows, 1, image.view.element_size, device},
                               channels};
        PipelineCall({"match_tables", SampleType::uint64, type, channels}, device)
            .input("source", present.rows())
            .input("reference", wanted.rows())
            .input_or_stand_in("source_ranges", present.ranges())
            .input_or_stand_in("reference_ranges", wanted.ranges())
            .scalar("curves", pairs.curves)
            .scalar("reference_channels", reference.view.channels)
            .scalar("grey_reference", pairs.grey_reference)
            .scalar("first_reference", first % reference.frames)
            .output("output", curves.table.view())
            .run();
        if (frames == 1) {
            transfer(part.view, type, curves, result.view);
        } else {
            PipelineCall({"transfer_frames", type, type, channels}, device)
                .input("input", part.view)
                .input("tables", curves.table.view())
                .output("output", result.view)
                .run();
        }
    }
}

}  // namespace

void match_histograms(const RawView& image, const RawView& reference, SampleType type, const RawView& out,
                      const MatchOptions& options) {
    const Stack source = checked_stack("the image", image, options.frames), result{out, options.frames};
    const Stack wanted = checked_stack("the reference", reference, options.reference_frames);
    if (source.frames % wanted.frames != 0) {
        fail(ErrorCode::invalid_argument, op, "the reference's ", wanted.frames,
             " frames do not divide the image's ", source.frames);
    }
    require_between(op, "float_bins", options.float_bins, 1, max_float_bins);
    require_device(op, "the reference", reference, image.device);
    require_elementwise_output(op, image, out);
    const ChannelPairs pairs = pair_channels(op, image.channels, reference.channels);
    if (image.empty()) {
        return;
    }
    if (reference.empty()) {
        fail(ErrorCode::invalid_argument, op, "the reference is empty");
    }

    const int bins =
        type == SampleType::float32 ? options.float_bins : static_cast<int>(full_scale(type)) + 1;
    // A frame that one call cannot span is counted in pieces, and its counts may not fit the GPU's
    // arithmetic.
    const bool is_huge =
        std::min({source.most_in_a_call(), wanted.most_in_a_call(), result.most_in_a_call()}) == 0;
    if (image.device.backend() == Backend::host || is_huge) {
        match_on_host(source, wanted, type, bins, result);
    } else {
        match_on_gpu(source, wanted, type, bins, result, pairs);
    }
}

}  // namespace bromide::detail
