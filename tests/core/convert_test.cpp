#include <numeric>

#include "core/placed_pixels.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;
using reference::one_step;

namespace {

PixelFormat random_format(SampleType type, int channels, reference::Random& random) {
    PixelFormat format = PixelFormat::usual(type, channels);
    if (channels >= 3 && random.between(0, 1) == 1) {
        format.channels = Channels::bgr;
    }
    if (channels % 2 == 0) {
        format.alpha = static_cast<AlphaKind>(random.between(1, 3));
        format.alpha_first = random.between(0, 1) == 1;
    }
    format.encoding = random.between(0, 3) == 0 ? Encoding::linear : Encoding::srgb;
    return format;
}

void check_converted(ConstPixelView content, PlacedPixels& from, PlacedPixels& to) {
    const PixelFormat format = to.view().format();
    CAPTURE(to_string(content.format()), to_string(format));
    convert(from.view(), to.view());
    CHECK(largest_difference(to.result(), reference::converted(content, format)) <= one_step(format.type));
}

const VariantCheck convert_check("convert", [](const detail::VariantKey& key, const Trial& trial) {
    reference::Random random(trial.seed);
    // The plain loop is slow, so most of the large trials are left out.
    if (random.between(0, trial.width * trial.height / 3000) != 0) {
        return;
    }
    const PixelBuffer content = reference::noise(
        trial.width, trial.height, random_format(key.input, random.between(1, 4), random), trial.seed);
    PlacedPixels from(content, layout_numbered(random.next()), trial.input);
    PlacedPixels to(trial.width, trial.height, random_format(key.output, trial.channels, random),
                    layout_numbered(random.next()), trial.output);
    check_converted(content, from, to);
});

template <class To, class From>
std::vector<To> converted_samples(const std::vector<From>& samples) {
    const auto grey = [](SampleType type) { return PixelFormat{type, Channels::grey}; };
    const int count = static_cast<int>(samples.size());
    PlacedPixels from({samples.data(), count, 1, grey(detail::pixel_sample_type<From>())},
                      Layout::interleaved);
    std::vector<To> results(count);
    convert(convert(from.view(), grey(detail::pixel_sample_type<To>())),
            {results.data(), count, 1, grey(detail::pixel_sample_type<To>())});
    return results;
}

}  // namespace

TEST_CASE("convert goes between any two formats") {
    uint64_t number = 0;
    for (const PixelFormat& given : varied_formats()) {
        const PixelBuffer content = reference::noise(37, 5, given, 1);
        for (const PixelFormat& wanted : varied_formats()) {
            PlacedPixels from(content, layout_numbered(++number)),
                to(37, 5, wanted, layout_numbered(number / 6));
            check_converted(content, from, to);
        }
    }
}

TEST_CASE("convert takes any number of bands") {
    const PixelFormat deep{SampleType::uint16, Channels::bands, AlphaKind::straight,
                           Encoding::srgb,     false,           6};
    PixelFormat halves = deep;
    halves.type = SampleType::float16;
    halves.alpha = AlphaKind::premultiplied;
    const PixelBuffer content = reference::noise(45, 9, deep, 1);
    PlacedPixels from(content, Layout::interleaved), to(45, 9, halves, Layout::planar);
    check_converted(content, from, to);
    check_error(ErrorCode::shape_mismatch, "6 bands", [&] { convert(from.view(), PixelFormat()); });
}

TEST_CASE("convert works in place") {
    const PixelBuffer content =
        reference::noise(70, 9, {SampleType::uint8, Channels::rgb, AlphaKind::straight}, 1);
    const PixelFormat wanted{SampleType::uint8, Channels::bgr, AlphaKind::premultiplied, Encoding::srgb,
                             true};
    Image<uint8_t> image(70, 9, 4, device());
    convert(content, image);
    convert(image, {image.view(), wanted});
    const Image<uint8_t> result = image.to(Device());
    CHECK(largest_difference({result.view(), wanted}, reference::converted(content, wanted)) == 0);
}

TEST_CASE("depths convert to the nearest level, and back without loss") {
    std::vector<uint16_t> levels(65536);
    std::iota(levels.begin(), levels.end(), 0);
    std::vector<uint8_t> nearest;
    std::vector<int16_t> signed_levels;
    std::vector<Half> halves;
    for (const uint16_t level : levels) {
        nearest.push_back(static_cast<uint8_t>((level + 128) / 257));
        signed_levels.push_back(static_cast<int16_t>(level - 32768));
        halves.push_back({level});
    }
    CHECK(converted_samples<uint8_t>(levels) == nearest);
    CHECK(converted_samples<uint8_t>(converted_samples<uint16_t>(nearest)) == nearest);
    CHECK(converted_samples<uint16_t>(converted_samples<float>(levels)) == levels);
    CHECK(converted_samples<int16_t>(converted_samples<float>(signed_levels)) == signed_levels);

    const std::vector<float> floats = converted_samples<float>(halves);
    const std::vector<Half> again = converted_samples<Half>(floats);
    CHECK(std::all_of(levels.begin(), levels.end(), [&](uint16_t bits) {
        const double value = reference::value_of(halves[bits]), returned = reference::value_of(again[bits]);
        return std::isnan(value) ? std::isnan(floats[bits]) && std::isnan(returned)
                                 : floats[bits] == value && returned == value;
    }));
}

TEST_CASE("floats beyond a type's range convert to its ends") {
    const std::vector<float> floats{not_a_number, infinity, -infinity, 1e30F, -0.5F, 2};
    CHECK(converted_samples<uint8_t>(floats) == std::vector<uint8_t>{0, 255, 0, 255, 0, 255});
    const std::vector<float> again = converted_samples<float>(converted_samples<Half>(floats));
    CHECK(std::isnan(again[0]));
    CHECK(std::vector(again.begin() + 1, again.end()) ==
          std::vector<float>{infinity, -infinity, 65504, -0.5F, 2});
}

TEST_CASE("a PixelBuffer moves between devices in either arrangement") {
    const PixelFormat format{SampleType::float16, Channels::bgr, AlphaKind::straight};
    const PixelBuffer content = reference::noise(33, 7, format, 1);
    for (const Arrangement arrangement : {Arrangement::interleaved, Arrangement::planar}) {
        const PixelBuffer there = convert(content, format, arrangement).to(device());
        CHECK(there.device() == device());
        CHECK(there.view().strides().pixel == (arrangement == Arrangement::planar ? 2 : 8));
        CHECK(largest_difference(there.to(Device()), content) == 0);
    }
}
