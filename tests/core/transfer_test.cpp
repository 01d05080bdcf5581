#include <cmath>
#include <limits>
#include <numeric>

#include "core/harness.h"
#include "reference/photo_ops.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;

namespace {

/// Curves that overshoot the type's range at both ends, each of another length.
std::vector<TransferFunction> random_curves(int count, float white, uint64_t seed) {
    reference::Random random(seed);
    std::vector<TransferFunction> curves;
    for (int c = 0; c < count; ++c) {
        std::vector<float> values(random.between(2, 70));
        std::generate(values.begin(), values.end(), [&] { return random.sample<float>(); });
        curves.push_back({values, 0.11F * white, 0.93F * white, -0.21F * white, 1.17F * white});
    }
    return curves;
}

const VariantCheck transfer_check("transfer", [](const detail::VariantKey& key, const Trial& trial) {
    with_photo_type(key.input, [&](auto zero) {
        using T = decltype(zero);
        const bool keeps_alpha = trial.channels > 1 && trial.seed % 3 == 0;
        const auto curves =
            random_curves(trial.channels - (keeps_alpha ? 1 : 0), full_scale(key.input), trial.seed);
        const Image<T> image = trial.noise<T>();
        const Image<T> expected = reference::transfer(image, curves);
        const BakedCurves<T> baked(curves, trial.channels, device());
        const double tolerance = std::is_floating_point_v<T> ? 3e-5 : 0;

        Placed<T> in(image, trial.input), out(trial.width, trial.height, trial.channels, trial.output);
        transfer(in.view(), baked, out.view());
        CHECK(largest_difference(out.result(), expected) <= tolerance);
        transfer(in.view(), baked, in.view());
        CHECK(largest_difference(in.result(), expected) <= tolerance);
    });
});

template <class T, class U>
std::vector<T> matched(const std::vector<T>& source, const std::vector<U>& reference, int channels = 1) {
    const Image<T> image = image_of(source, device(), 1, channels);
    return samples_of(
        transfer(image, match(histogram(image), histogram(image_of(reference, device(), 1, channels)))));
}

using Bytes = std::vector<uint8_t>;
using Words = std::vector<uint16_t>;

}  // namespace

TEST_CASE("a curve is interpolated and clamped") {
    const TransferFunction curve{{0, 0.25F, 0.75F, 0.75F, 1}, 0, 8, 10, 30};
    CHECK(samples_of(transfer(image_of<float>({-1, 0, 1, 3, 5, 7, 8, 11, infinity, -infinity}, device()),
                              curve)) == std::vector<float>{10, 10, 12.5, 20, 25, 27.5, 30, 30, 30, 10});
    CHECK(samples_of(transfer(image_of<uint8_t>({0, 1, 3, 7, 11}, device()), curve)) ==
          Bytes{10, 13, 20, 28, 30});
    CHECK(std::isnan(samples_of(transfer(image_of<float>({std::nanf("")}, device()), curve))[0]));
}

TEST_CASE("every 16-bit level gets its own result, however rough or steep the curve") {
    constexpr int levels = 65536;
    reference::Random random(7);
    std::vector<TransferFunction> curves(3, {std::vector<float>(levels), 0, 65535, 0, 65535});
    Image<uint16_t> ramp(levels, 1, 3);
    for (int level = 0; level < levels; ++level) {
        curves[0].values[level] = random.sample<float>();
        // A ramp whose jitter grows from none to 7 levels, and saw teeth that span the whole range.
        curves[1].values[level] = static_cast<float>(level + random.between(0, level / 8192)) / 65535;
        curves[2].values[level] = static_cast<float>(level < levels / 2 ? level % 16 : 15 - level % 16) / 15;
        std::fill_n(&ramp(level, 0), 3, static_cast<uint16_t>(level));
    }
    CHECK(largest_difference(transfer(ramp.to(device()), curves).to(Device()),
                             reference::transfer(ramp, curves)) == 0);
}

TEST_CASE("an empty source range is a step") {
    const TransferFunction step{{0, 0.5F, 1}, 2, 2, 5, 9};
    CHECK(samples_of(transfer(image_of<float>({1, 2, 2.001F}, device()), step)) ==
          std::vector<float>{5, 5, 9});
    CHECK(samples_of(transfer(image_of<uint8_t>({1, 2, 3}, device()), step)) == Bytes{5, 5, 9});
}

TEST_CASE("one function serves all channels, and one curve fewer keeps alpha") {
    const TransferFunction invert{{1, 0}, 0, 255, 0, 255};
    const Image<uint8_t> pixel = image_of<uint8_t>({10, 20}, device(), 1, 2);
    CHECK(samples_of(transfer(pixel, invert)) == Bytes{245, 235});
    CHECK(samples_of(transfer(pixel, std::vector{invert})) == Bytes{245, 20});
}

TEST_CASE("matching rounds halves up, and never lands beside an occupied level") {
    CHECK(matched(Bytes{0, 1, 2, 3}, Bytes{0, 255}) == Bytes{0, 0, 128, 255});
    CHECK(matched(Bytes{0, 1, 2, 3, 4, 5, 6, 7}, Bytes{30, 130, 30, 130}) ==
          Bytes{30, 30, 30, 30, 55, 80, 105, 130});
    CHECK(matched(Bytes{7, 7, 7, 7}, Bytes{10, 20, 30, 200}) == Bytes{200, 200, 200, 200});
    CHECK(matched(Bytes{0, 0, 0, 1}, Bytes{10, 20, 30, 40}) == Bytes{30, 30, 30, 40});
    CHECK(matched(Bytes{9, 200, 31}, Bytes{0, 0}) == Bytes{0, 0, 0});
}

TEST_CASE("the reference is scaled to the source's depth") {
    CHECK(matched(Words{5, 6}, Bytes{1, 255}) == Words{257, 65535});
    CHECK(matched(Bytes{5, 6}, Words{385, 386}) == Bytes{1, 2});
    CHECK(matched(std::vector<float>{-3, 40}, Bytes{0, 255}) == std::vector<float>{0, 1});
    CHECK(matched(Bytes{5, 6}, std::vector<float>{0.2F, 1}) == Bytes{51, 255});
}

TEMPLATE_TEST_CASE("an integer image matched to itself is unchanged", "", uint8_t, uint16_t) {
    std::vector<TestType> ramp(3 * 65536);
    std::iota(ramp.begin(), ramp.end(), 0);
    for (const auto& samples : {ramp, samples_of(reference::noise<TestType>(5000, 1, 3, 1))}) {
        const bool unchanged = matched(samples, samples, 3) == samples;
        CHECK(unchanged);
    }
}

TEST_CASE("a narrow gradient matched to a full ramp has steps of 16") {
    Bytes narrow(16), ramp(256);
    std::iota(narrow.begin(), narrow.end(), 100);
    std::iota(ramp.begin(), ramp.end(), 0);
    const Bytes result = matched(narrow, ramp);
    for (int i = 0; i < 16; ++i) {
        CHECK(result[i] == 16 * i + 15);
    }
}

TEST_CASE("masked pixels stay out of the match") {
    const Image<uint16_t> source = image_of<uint16_t>({0, 0, 0, 0, 10, 20, 30, 40}, device());
    const Histogram reference = histogram(image_of<uint16_t>({100, 110, 120, 130}, device()));
    const auto valid_after = [&](const Histogram& counted) {
        return samples_of(transfer(source.region({4, 0, 4, 1}), match(counted, reference)));
    };
    CHECK(valid_after(histogram(source, visibility_mask(source))) == Words{100, 110, 120, 130});
    CHECK(valid_after(histogram(source)) == Words{115, 120, 125, 130});
}

TEST_CASE("floats match to within a bin") {
    const std::vector<float> result = matched<float, float>({0, 1, 2, 3, 4, 5, 6, 7}, {30, 30, 130, 130});
    const float expected[] = {30, 30, 30, 30, 55, 80, 105, 130};
    for (int i = 0; i < 8; ++i) {
        CHECK(std::fabs(result[i] - expected[i]) <= 100.0F / FloatBins().count);
    }
    const Image<float> noise = reference::noise<float>(300, 200, 3, 2);
    const Image<float> placed = noise.to(device());
    const Image<float> same = transfer(placed, match(histogram(placed), histogram(placed)));
    CHECK(largest_difference(same.to(Device()), noise) <= 1.0 / FloatBins().count);
}

TEST_CASE("transfer refuses bad arguments") {
    Image<uint8_t> image(4, 4, 3, device());
    const TransferFunction identity;
    const auto apply = [&](const TransferFunction& curve) { return [&, curve] { transfer(image, curve); }; };
    check_error(ErrorCode::invalid_argument, "not 1", apply({{0.5F}}));
    check_error(ErrorCode::invalid_argument, "value 1 is nan", apply({{0, std::nanf("")}}));
    check_error(ErrorCode::invalid_argument, "source_min, 2", apply({{0, 1}, 2, 1}));
    check_error(ErrorCode::shape_mismatch, "1 curves do not suit 3",
                [&] { transfer(image, std::vector{identity}); });
    check_error(ErrorCode::shape_mismatch, "is 4x5x3",
                [&] { transfer(image, identity, Image<uint8_t>(4, 5, 3, device())); });
    check_error(ErrorCode::shape_mismatch, "not baked for 3",
                [&] { transfer(image, BakedCurves<uint8_t>(identity, 4, device())); });
    check_error(ErrorCode::overlap, "overlaps", [&] {
        transfer(image.region({0, 0, 3, 3}), identity, image.region({1, 1, 3, 3}));
    });
}
