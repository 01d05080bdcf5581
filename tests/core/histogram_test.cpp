#include <cmath>
#include <limits>

#include "core/harness.h"
#include "reference/photo_ops.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;

namespace {

/// Floats are multiples of 2^-10 around [-1, 1], so that their bins are exact, with some that are not finite.
template <class T>
Image<T> subject(const Trial& trial) {
    Image<T> image = trial.noise<T>();
    if constexpr (std::is_floating_point_v<T>) {
        for (std::ptrdiff_t i = 0; i < image.row_stride() * image.height(); ++i) {
            float& sample = image.data()[i];
            const int step = static_cast<int>(sample * 2560);
            const float special[] = {not_a_number, infinity, -infinity};
            sample = step % 100 < 3 ? special[step % 100] : static_cast<float>(step - 1280) / 1024;
        }
    }
    return image;
}

Image<uint8_t> sparse_mask(const Trial& trial) {
    Image<uint8_t> mask = reference::noise<uint8_t>(trial.width, trial.height, 1, trial.seed + 1);
    std::replace_if(
        mask.data(), mask.data() + mask.width() * mask.height(), [](uint8_t v) { return v % 3 == 0; }, 0);
    return mask;
}

template <class T>
Histogram measure(const Image<T>& image, const Image<uint8_t>* mask, const Trial& trial,
                  const FloatBins& bins) {
    Placed<T> placed(image, trial.input);
    return mask != nullptr ? histogram(placed.view(), Placed<uint8_t>(*mask, trial.output).view(), bins)
                           : histogram(placed.view(), bins);
}

const VariantCheck histogram_check("histogram", [](const detail::VariantKey& key, const Trial& trial) {
    with_photo_type(key.input, [&](auto zero) {
        const auto image = subject<decltype(zero)>(trial);
        const Image<uint8_t> chosen = sparse_mask(trial);
        const Image<uint8_t>* mask = key.mode == "masked" ? &chosen : nullptr;
        const int bin_counts[] = {1, 100, 2048, 5000};
        const FloatBins bins{bin_counts[trial.seed % 4], Range{-1, 1}};
        const Image<uint64_t> counts(measure(image, mask, trial, bins).counts(), Device());
        const std::vector<Range> ranges(trial.channels, *bins.range);
        CHECK(largest_difference(counts, reference::histogram(image, mask, bins.count, ranges)) == 0);
    });
});

const VariantCheck finite_range_check("finite_range", [](const detail::VariantKey& key, const Trial& trial) {
    Image<float> image = subject<float>(trial);
    // Extremes that differ by channel, and lie anywhere.
    reference::Random random(trial.seed);
    for (int i = 0; i < 2 * trial.channels; ++i) {
        image(random.between(0, trial.width - 1), random.between(0, trial.height - 1), i / 2) =
            static_cast<float>(i % 2 == 0 ? 2 + i : -2 - i);
    }
    const Image<uint8_t> chosen = sparse_mask(trial);
    const Image<uint8_t>* mask = key.mode == "masked" ? &chosen : nullptr;
    const Histogram counted = measure(image, mask, trial, {16, {}});
    for (int c = 0; c < trial.channels; ++c) {
        Range expected{infinity, -infinity};
        uint64_t finite = 0;
        for (int y = 0; y < trial.height; ++y) {
            for (int x = 0; x < trial.width; ++x) {
                if (std::isfinite(image(x, y, c)) && (mask == nullptr || chosen(x, y) != 0)) {
                    expected = {std::min(expected.min, image(x, y, c)),
                                std::max(expected.max, image(x, y, c))};
                    ++finite;
                }
            }
        }
        CHECK(counted.range(c) == (finite > 0 ? expected : Range{}));
        CHECK(counted.total(c) == finite);
    }
});

const VariantCheck luma_check(
    "luma",
    [](const detail::VariantKey& key, const Trial& trial) {
        with_photo_type(key.input, [&](auto zero) {
            using T = decltype(zero);
            const Image<T> image = trial.noise<T>();
            Placed<T> out(trial.width, trial.height, 1, trial.output);
            luma(Placed<T>(image, trial.input).view(), out.view());
            CHECK(largest_difference(out.result(), reference::luma(image)) <= 3e-7);
        });
    },
    3);

const VariantCheck visibility_check("visibility_mask", [](const detail::VariantKey& key, const Trial& trial) {
    with_photo_type(key.input, [&](auto zero) {
        using T = decltype(zero);
        Image<T> image = subject<T>(trial);
        image(trial.width / 2, trial.height / 2, trial.channels - 1) = 0;
        Placed<uint8_t> out(trial.width, trial.height, 1, trial.output);
        visibility_mask(Placed<T>(image, trial.input).view(), out.view());
        CHECK(largest_difference(out.result(), reference::visibility_mask(image)) == 0);
    });
});

}  // namespace

TEST_CASE("a flat image fills one bin") {
    Image<uint8_t> image(3001, 2001, 3, device());
    fill(image, 255);
    CHECK(histogram(image).count(255, 2) == 3001 * 2001);

    const Histogram flat = histogram(image_of<float>({0.25F, 0.25F, not_a_number}, device()));
    CHECK(flat.count(0) == 2);
    CHECK(flat.level(0) == 0.25);
}

TEST_CASE("16-bit counts do not spill into their neighbours") {
    // Each half of the image is more samples of one level than a GPU block's 16-bit counters hold.
    const int height = device().info().is_gpu ? 12000 : 600;
    Image<uint16_t> image(2048, 2 * height, 1, device(), uninitialized);
    fill(image, 65534);
    fill(image.region({0, height, 2048, height}), 65535);
    const Histogram counted = histogram(image);
    CHECK(counted.count(65534) == 2048U * height);
    CHECK(counted.count(65535) == 2048U * height);
    CHECK(counted.total() == 4096U * height);
}

TEST_CASE("float bins span the widest range") {
    constexpr float largest = std::numeric_limits<float>::max();
    const Histogram counted =
        histogram(image_of<float>({-largest, -1e37F, 1e37F, largest}, device()), {4, {}});
    CHECK(samples_of(counted.counts()) == std::vector<uint64_t>{1, 1, 1, 1});
}

TEST_CASE("counts can stay on the device") {
    const Image<uint8_t> image = image_of<uint8_t>({3, 3, 200}, device());
    Placed<uint64_t> counts(256, 1, 1, {1, 1, 1, 1});
    const uint64_t downloads = device().counters().downloads;
    histogram(image, counts.view());
    CHECK(device().counters().downloads == downloads);
    CHECK(counts.result()(3) == 2);

    Image<uint64_t> halves(2, 1, 1, device());
    histogram(image_of<float>({0, 0.4F, 1, 2}, device()), halves, Range{0, 1});
    CHECK(samples_of(halves) == std::vector<uint64_t>{2, 1});
}

TEST_CASE("histogram refuses bad arguments") {
    const Image<float> image(4, 4, 1, device());
    Image<uint64_t> counts(8, 1, 1, device());
    check_error(ErrorCode::invalid_argument, "not 5", [] { histogram(Image<uint8_t>(1, 1, 5, device())); });
    check_error(ErrorCode::shape_mismatch, "the mask is 3x4x1",
                [&] { histogram(image, Image<uint8_t>(3, 4, 1, device())); });
    check_error(ErrorCode::invalid_argument, "bins, not 0", [&] { histogram(image, {0, {}}); });
    check_error(ErrorCode::invalid_argument, "2 to 1", [&] { histogram(image, {8, Range{2, 1}}); });
    check_error(ErrorCode::invalid_argument, "need a range", [&] { histogram(image, counts); });
    check_error(ErrorCode::shape_mismatch, "256x1x1",
                [&] { histogram(Image<uint8_t>(1, 1, 1, device()), counts); });
}
