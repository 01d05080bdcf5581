#include <cmath>

#include "bench/case.h"
#include "reference/match.h"

namespace bromide::bench {

namespace {

template <class T>
Job histogram_job(const Size& size, const Device& device) {
    constexpr bool is_float = std::is_floating_point_v<T>;
    const Image<T> image = noise<T>(size);
    const Range unit{0, 1};
    Image<uint64_t> expected =
        reference::histogram(image, nullptr, FloatBins().count, {unit, unit, unit, unit});
    const Operand<T> in(image, size.as_region, device);
    const Operand<uint64_t> out({expected.width(), expected.height()}, device);
    const std::optional<Range> range = is_float ? std::optional(unit) : std::nullopt;
    return make_job([=] { histogram(in.view(), out.view(), range); }, out, std::move(expected), 0, in);
}

/// A different gamma for each channel.
std::vector<TransferFunction> gamma_curves(int channels, float white) {
    std::vector<TransferFunction> curves(channels, {std::vector<float>(256), 0, white, 0, white});
    for (int c = 0; c < channels; ++c) {
        for (int i = 0; i < 256; ++i) {
            curves[c].values[i] = static_cast<float>(std::pow(i / 255.0, 1.3 + 0.4 * c));
        }
    }
    return curves;
}

template <class T>
Job curve_job(const Size& size, const Device& device) {
    const Image<T> image = noise<T>(size);
    const auto curves = gamma_curves(size.channels, static_cast<float>(full_scale(detail::sample_type<T>())));
    const auto baked = std::make_shared<BakedCurves<T>>(curves, size.channels, device);

    // Peers get the table as the curves applied to a ramp.
    Image<T> ramp(256, 1, size.channels);
    for (int i = 0; i < 256 * size.channels; ++i) {
        const int level = i / size.channels;
        ramp.data()[i] = static_cast<T>(level);
    }
    const Operand<T> in(image, size.as_region, device), out(size, device);
    const Operand<T> table(reference::transfer(ramp, curves), false, device);
    return make_job([in, out, baked, table] { transfer(in.view(), *baked, out.view()); }, out,
                    reference::transfer(image, curves), std::is_floating_point_v<T> ? 1e-6 : 0, in, table);
}

/// Two histograms, the match and the curves, for each of some frames of this size.
template <class T>
Job transfer_job(const Size& size, int frames, const Device& device) {
    const Size stack{size.width, size.height * frames, size.channels};
    const Image<T> image = noise<T>(stack);
    const auto white = static_cast<float>(full_scale(detail::sample_type<T>()));
    const Image<T> look = reference::transfer(noise<T>(size, 2), gamma_curves(size.channels, white));
    const Operand<T> source(image, false, device), reference(look, false, device), out(stack, device);
    // The loops may put a float that is on the edge of a bin into the next one.
    const double tolerance = std::is_floating_point_v<T> ? 4.0 / (size.width * size.height) + 1e-4 : 0;
    return make_job([=] { match_histograms(source.view(), reference.view(), out.view(), {frames}); }, out,
                    reference::match_histograms(image, look, {frames}), tolerance, source, reference);
}

template <class T>
Case transfer_case(const char* type, const Size& size, int frames = 1) {
    return {
        frames == 1 ? "transfer" : "transfer " + std::to_string(frames) + " frames", type, size,
        [frames](const Size& frame, const Device& device) { return transfer_job<T>(frame, frames, device); }};
}

}  // namespace

void add_photo_cases(const Sizes& sizes, std::vector<Case>& cases) {
    const Size rgba{sizes.photo.width, sizes.photo.height, 4};
    const auto add = [&](const char* op, auto bytes, auto words, auto floats) {
        for (const Size& size : {sizes.aligned, sizes.photo, rgba, sizes.ragged, sizes.region, sizes.frame}) {
            cases.push_back({op, "u8", size, bytes});
        }
        cases.push_back({op, "u16", sizes.photo, words});
        cases.push_back({op, "f32", sizes.photo, floats});
    };
    add("histogram", histogram_job<uint8_t>, histogram_job<uint16_t>, histogram_job<float>);
    add("curve", curve_job<uint8_t>, curve_job<uint16_t>, curve_job<float>);
    const Size small_frame{sizes.frame.width * 2 / 3, sizes.frame.height * 2 / 3, 3};
    cases.insert(cases.end(),
                 {transfer_case<uint8_t>("u8", sizes.photo), transfer_case<uint8_t>("u8", sizes.frame),
                  transfer_case<uint16_t>("u16", sizes.photo), transfer_case<float>("f32", sizes.photo),
                  transfer_case<uint8_t>("u8", small_frame, sizes.stacked_frames),
                  transfer_case<float>("f32", small_frame, sizes.stacked_frames)});
}

}  // namespace bromide::bench
