#include <bromide/batch.h>
#include <bromide/convert.h>
#include <bromide/match_histograms.h>

#include <algorithm>
#include <climits>

#include "ops/count.h"
#include "pixels/layout.h"

namespace bromide {

using namespace detail;

namespace {

constexpr SampleType real = SampleType::float32;

bool is_plain(const GradeOptions& options) {
    return options.method == Method::histogram && options.strength == 1 && options.only == Only::all &&
           !options.max_slope && !options.dither_seed && !options.keep_detail && !options.mask &&
           !options.confine && options.feather == 0 && !options.reference_mask && !options.nodata;
}

bool is_plain(const PixelFormat& format) {
    return format.alpha == AlphaKind::none && format.encoding == Encoding::srgb && !is_taken_by_bands(format);
}

/// One tall image of all the frames. If they are planar it has one channel, and each plane is a frame of it.
template <class Pixels>
std::optional<RawView> stack_of(const std::vector<Pixels>& frames) {
    const RawPixels& first = frames[0].raw();
    const std::optional<RawView> interleaved = as_view(first);
    std::optional<RawView> stack = interleaved ? interleaved : as_view(slot_of(first, 0));
    if (!stack || !stack->dense()) {
        return {};
    }
    const int planes = first.format.channel_count() / stack->channels;
    const auto plane_bytes = static_cast<std::ptrdiff_t>(stack->row_bytes()) * first.height;
    const int64_t rows = static_cast<int64_t>(frames.size()) * planes * first.height;
    // A GPU's memory and offset may split one address in several ways.
    const auto start_of = [](const RawPixels& pixels) {
        return reinterpret_cast<std::intptr_t>(pixels.memory) + pixels.offset;
    };
    for (std::size_t i = 0; i < frames.size(); ++i) {
        RawPixels expected = first;
        expected.offset += static_cast<std::ptrdiff_t>(i) * planes * plane_bytes;
        const RawPixels& frame = frames[i].raw();
        const bool has_layout = frame.width == first.width && frame.height == first.height &&
                                frame.format == first.format && frame.strides.row == first.strides.row &&
                                frame.strides.pixel == first.strides.pixel &&
                                frame.strides.channel == (planes == 1 ? first.strides.channel : plane_bytes);
        const bool has_place = frame.device == first.device && start_of(frame) == start_of(expected) &&
                               (frame.device.backend() == Backend::cuda || frame.memory == first.memory);
        if (!has_layout || !has_place || rows > INT_MAX) {
            return {};
        }
    }
    stack->height = static_cast<int>(rows);
    stack->row_stride = static_cast<std::ptrdiff_t>(stack->row_samples());
    return stack;
}

PixelView pixels_of(const RawView& stack, SampleType type) {
    return PixelView(as_pixels(stack, PixelFormat::usual(type, stack.channels)));
}

/// Equal bins would be too coarse beside a few very bright samples.
bool is_from_black_to_white(const RawView& floats) {
    FiniteRanges found;
    found.add(floats, nullptr);
    const std::vector<Range> ranges = found.of_channels(floats.channels, {-1, -1});
    return std::all_of(ranges.begin(), ranges.end(),
                       [](const Range& range) { return range.min >= 0 && range.max <= 1; });
}

}  // namespace

bool grade_together(const std::vector<ConstPixelView>& frames, ConstPixelView reference,
                    const std::vector<PixelView>& out, const GradeOptions& options) {
    if (frames.empty() || frames.size() != out.size() || frames[0].empty() || reference.empty()) {
        return false;
    }
    const Device device = frames[0].device();
    const PixelFormat& format = frames[0].format();
    const bool is_float = facts_of(format.type).is_float;
    const bool types_suit =
        is_float || (format.type != SampleType::int16 && format.type == reference.format().type);
    if (device.backend() == Backend::host || !is_plain(options) || !types_suit || !is_plain(format) ||
        !is_plain(reference.format()) || format.colour_count() != reference.format().colour_count()) {
        return false;
    }
    const std::optional<RawView> source = stack_of(frames), result = stack_of(out);
    if (!source || !result || source->channels != result->channels || out[0].format() != format) {
        return false;
    }

    const SampleType type = is_float ? real : format.type;
    const int planes = format.channel_count() / source->channels;
    const Storage wanted(reference.width(), planes * reference.height(), source->channels, sample_bytes(type),
                         device);
    PixelFormat working = format;
    working.type = type;
    RawPixels wanted_pixels = as_pixels(wanted.view(), working);
    wanted_pixels.height = reference.height();
    if (planes > 1) {
        const std::ptrdiff_t row = wanted_pixels.strides.row;
        wanted_pixels.strides = Strides::planar(working, row, row * reference.height());
    }
    convert(reference, PixelView(wanted_pixels));

    const bool is_half = format.type == SampleType::float16;
    const Storage widened(source->width, is_half ? source->height : 0, source->channels, sizeof(float),
                          device);
    if (is_half) {
        convert(pixels_of(*source, format.type), pixels_of(widened.view(), real));
    }
    const RawView image = is_half ? widened.view() : *source;
    if (is_float && !(is_from_black_to_white(wanted.view()) && is_from_black_to_white(image))) {
        return false;
    }
    match_histograms(image, wanted.view(), type, is_half ? image : *result,
                     {static_cast<int>(frames.size()) * planes, planes});
    if (is_half) {
        convert(pixels_of(image, real), pixels_of(*result, format.type));
    }
    return true;
}

}  // namespace bromide
