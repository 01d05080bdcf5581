#include <cmath>

#include "core/harness.h"
#include "ops/phases.h"
#include "pipeline_call.h"
#include "reference/match.h"

using namespace bromide;
using namespace bromide::test;
using reference::frame_of;
using reference::largest_difference;

namespace {

/// What `match_histograms` promises, in three steps on the host.
template <class T>
Image<T> in_three_steps(const Image<T>& image, const Image<T>& look, const MatchOptions& options = {}) {
    Image<T> out = detail::image_like(image);
    const FloatBins bins{options.float_bins, {}};
    for (int i = 0; i < options.frames; ++i) {
        const Image<T> frame = frame_of(image, i, options.frames);
        const Image<T> wanted = frame_of(look, i % options.reference_frames, options.reference_frames);
        transfer(frame, match(histogram(frame, bins), histogram(wanted, bins)),
                 out.region({0, i * frame.height(), frame.width(), frame.height()}));
    }
    return out;
}

/// Noise whose range and distribution differ in each frame and channel. Some have only a few levels.
template <class T>
Image<T> uneven_frames(int width, int height, int channels, int frames, uint64_t seed) {
    const double white = full_scale(detail::sample_type<T>());
    Image<T> stack = reference::noise<T>(width, height * frames, channels, seed);
    reference::Random random(seed);
    for (int line = 0; line < frames * channels; ++line) {
        const double black = random.between(0, 30) / 100.0, gain = random.between(20, 69) / 100.0;
        const double steps = random.between(0, 2) == 0 ? 5 : 1e6;
        const bool dark = random.between(0, 1) == 0;
        for (int y = 0; y < height; ++y) {
            T* samples = stack.row(line / channels * height + y) + line % channels;
            for (int i = 0; i < width * channels; i += channels) {
                const double unit = std::floor(samples[i] / white * steps) / steps;
                samples[i] = static_cast<T>((black + gain * (dark ? unit * unit : unit)) * white);
            }
        }
    }
    return stack;
}

template <class T>
constexpr double rounding = std::is_floating_point_v<T> ? 5e-7 : 0;

template <class T>
void check_match(const Trial& trial, int frames) {
    reference::Random random(trial.seed);
    const int bin_counts[] = {1, 100, 2048, 5000};
    const MatchOptions options{frames, frames == 4 ? 2 : 1, bin_counts[random.between(0, 3)]};
    const int look_channels = random.between(1, trial.channels < 3 ? 2 : 4);
    CAPTURE(frames, options.float_bins, look_channels);
    const Image<T> image = uneven_frames<T>(trial.width, trial.height, trial.channels, frames, trial.seed);
    const Image<T> look = uneven_frames<T>(random.between(1, 90), random.between(1, 40), look_channels,
                                           options.reference_frames, trial.seed + 1);
    Placed<T> out(image.width(), image.height(), image.channels(), trial.output);
    match_histograms(Placed<T>(image, trial.input).view(), Placed<T>(look, trial.output).view(), out.view(),
                     options);
    CHECK(largest_difference(out.result(), in_three_steps(image, look, options)) <= rounding<T>);
}

const VariantCheck tables_check("match_tables", [](const detail::VariantKey& key, const Trial& trial) {
    with_photo_type(key.output, [&](auto zero) { check_match<decltype(zero)>(trial, 1); });
});

const VariantCheck frames_check("transfer_frames", [](const detail::VariantKey& key, const Trial& trial) {
    const int frames = trial.width * trial.height > 50000 ? 2 : 2 + static_cast<int>(trial.seed % 3);
    with_photo_type(key.input, [&](auto zero) { check_match<decltype(zero)>(trial, frames); });
});

/// The scale must be the host's to the last bit, for ranges of any size.
const VariantCheck ranges_check("bin_ranges", [](const detail::VariantKey& key, const Trial& trial) {
    constexpr int frames = 8, columns = 2 * detail::phase_count;
    reference::Random random(trial.seed);
    const int bins = random.between(4, 65536);
    Image<int32_t> keys(columns, 2 * frames);
    Image<float> expected(detail::phase_count, 3 * frames);
    for (int frame = 0; frame < frames; ++frame) {
        fill(keys.region({0, 2 * frame, columns, 1}), INT32_MAX);
        fill(keys.region({0, 2 * frame + 1, columns, 1}), INT32_MIN);
        // The first frame has no finite sample.
        for (int c = 0; c < key.channels && frame > 0; ++c) {
            const int32_t one = random.between(0, 0x7e000000),
                          gap = random.between(0, 1 << random.between(0, 30));
            const int32_t other = std::max(0, one - gap);
            int32_t ends[] = {random.between(0, 1) == 0 ? one : ~one,
                              random.between(0, 1) == 0 ? other : ~other};
            std::sort(std::begin(ends), std::end(ends));
            float range[2];
            for (int end = 0; end < 2; ++end) {
                keys(random.between(0, columns / key.channels - 1) * key.channels + c, 2 * frame + end) =
                    ends[end];
                const int32_t bits = ends[end] < 0 ? ends[end] ^ INT32_MAX : ends[end];
                std::memcpy(&range[end], &bits, sizeof bits);
                detail::set_channel_value(expected, 3 * frame + end, c, key.channels, range[end]);
            }
            detail::set_channel_value(expected, 3 * frame + 2, c, key.channels,
                                      detail::scale_for_halved_samples(bins, range[0], range[1]));
        }
    }
    const Image<int32_t> there = keys.to(device());
    Placed<float> out(expected.width(), expected.height(), 1, trial.output);
    detail::PipelineCall(key, device())
        .input("keys", there.view().raw())
        .scalar("bins", bins)
        .output("output", out.view().raw())
        .run();
    CHECK(largest_difference(out.result(), expected) == 0);
});

}  // namespace

TEMPLATE_TEST_CASE("a match copies nothing, and allocates nothing once it is warm", "[match]", uint8_t,
                   uint16_t, float) {
    const MatchOptions options{GENERATE(1, 3)};
    const auto image = uneven_frames<TestType>(301, 47, 3, options.frames, 1);
    const auto look = uneven_frames<TestType>(120, 90, 3, 1, 2);
    const Image<TestType> source = image.to(device()), wanted = look.to(device());
    Image<TestType> out = detail::image_like(source);

    const DeviceCounters cold = device().counters();
    match_histograms(source, wanted, out, options);
    const DeviceCounters warm = device().counters();
    match_histograms(source, wanted, out, options);
    CHECK(device().counters().uploads == cold.uploads);
    CHECK(device().counters().downloads == cold.downloads);
    CHECK(device().counters().allocations == warm.allocations);
    CHECK(largest_difference(out.to(Device()), in_three_steps(image, look, options)) <= rounding<TestType>);
}

TEMPLATE_TEST_CASE("frames are matched in place, to their own references", "[match]", uint8_t, uint16_t,
                   float) {
    // For 16 bits, and floats in as many bins, these are more frames than share one launch.
    const MatchOptions options{36, 12, 65536};
    const auto image = uneven_frames<TestType>(37, 11, 3, options.frames, 3);
    const auto look = uneven_frames<TestType>(23, 9, 3, options.reference_frames, 4);
    Image<TestType> there = image.to(device());
    match_histograms(there, look.to(device()), there, options);
    CHECK(largest_difference(there.to(Device()), in_three_steps(image, look, options)) <= rounding<TestType>);
}

TEST_CASE("frames share their launches", "[match]") {
    const auto calls_for = [](int frames) {
        int calls = 0;
        const detail::FormOverride count([&](const detail::Variant& usual) -> const detail::Variant& {
            ++calls;
            return usual;  // NOLINT(bugprone-return-const-ref-from-parameter)
        });
        match_histograms(uneven_frames<float>(40, 8, 3, frames, 1).to(device()),
                         uneven_frames<float>(9, 9, 3, 1, 2).to(device()), {frames});
        return calls;
    };
    CHECK((calls_for(50) == calls_for(2)) == (device().backend() != Backend::host));
}

TEST_CASE("a matched level rounds up from a half, and down from the least bit below it", "[match]") {
    const Image<uint8_t> halves =
        match_histograms(image_of<uint8_t>({0, 1, 2, 3}, device()), image_of<uint8_t>({0, 255}, device()));
    CHECK(samples_of(halves) == std::vector<uint8_t>{0, 0, 128, 255});

    // Level 0 goes to 40000.5 - 1 / (2 x 999999 x 1000001), which a double cannot tell from the half.
    std::vector<uint16_t> image(1000001, 1), look(1000000, 40001);
    std::fill_n(image.begin(), 500001, 0);
    look[0] = 40000;
    CHECK(samples_of(match_histograms(image_of(image, device()), image_of(look, device())))[0] == 40000);
}

TEST_CASE("floats that are not finite are left out of a match", "[match]") {
    constexpr float largest = std::numeric_limits<float>::max();
    const Image<float> image = image_of<float>({-infinity, -3e30F, not_a_number, 5, 2e38F, infinity});
    const Image<float> look = image_of<float>({-largest, not_a_number, 1e38F, infinity, largest});
    const Image<float> matched = match_histograms(image.to(device()), look.to(device())).to(Device());
    CHECK(largest_difference(matched, in_three_steps(image, look), largest) <= rounding<float>);

    const Image<float> none = image_of<float>({not_a_number, infinity}, device());
    if (device().backend() == Backend::host) {
        check_error(ErrorCode::invalid_argument, "no samples", [&] { match_histograms(image, none); });
    } else {
        CHECK(largest_difference(match_histograms(image.to(device()), none).to(Device()), image) == 0);
        CHECK(largest_difference(match_histograms(none, look.to(device())).to(Device()), none.to(Device())) ==
              0);
    }
}

TEST_CASE("match_histograms refuses bad arguments", "[match]") {
    Image<uint8_t> image(4, 6, 3, device());
    const Image<uint8_t> grey(4, 6, 1, device()), empty(0, 0, 3, device());
    const auto refused = [&](const char* message, const MatchOptions& options) {
        check_error(ErrorCode::invalid_argument, message, [&] { match_histograms(image, image, options); });
    };
    refused("the image has 6 rows, which are not 4 frames", {4});
    refused("the reference has 6 rows, which are not 0 frames", {1, 0});
    refused("2 frames do not divide the image's 3", {3, 2});
    refused("float_bins is 0", {1, 1, 0});
    check_error(ErrorCode::invalid_argument, "the reference is empty",
                [&] { match_histograms(image, empty); });
    check_error(ErrorCode::shape_mismatch, "luma", [&] { match_histograms(grey, image); });
    check_error(ErrorCode::overlap, "overlaps", [&] {
        match_histograms(image.region({0, 0, 4, 5}), grey, image.region({0, 1, 4, 5}));
    });
    if (device().backend() != Backend::host) {
        check_error(ErrorCode::device_mismatch, "the reference",
                    [&] { match_histograms(image, image.to(Device())); });
    }
    CHECK(match_histograms(empty, image).empty());
}
