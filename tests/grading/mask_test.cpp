#include "grading/scenes.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// Grey and alpha.
template <class Grey, class Opacity>
Image<uint8_t> layer(const Grey& grey, const Opacity& opacity) {
    return drawn(scene_width, scene_height, 2,
                 [&](int x, int y, int c) { return c == 0 ? grey(x, y) : opacity(x, y); });
}

int on_the_left(int x, int /*y*/) {
    return x < scene_width / 2 ? 255 : 0;
}

}  // namespace

TEST_CASE("a mask may have any sample type, channels and arrangement") {
    const auto type = GENERATE(SampleType::uint8, SampleType::uint16, SampleType::int16, SampleType::float16,
                               SampleType::float32);
    const auto channels = GENERATE(Channels::grey, Channels::bgr);
    const auto alpha = GENERATE(AlphaKind::none, AlphaKind::premultiplied, AlphaKind::padding);
    const auto arrangement = GENERATE(Arrangement::interleaved, Arrangement::planar);
    const PixelFormat format{type, channels, alpha, Encoding::srgb, alpha == AlphaKind::padding};
    const PixelBuffer picture = convert(left_half(), format, arrangement);
    const Mask mask(picture);
    CHECK(same(mask.shares(), left_half()));
    CHECK(mask.warnings().empty());
}

TEST_CASE("integers that are all 0 or 1 are black and white") {
    const Image<int16_t> signed_ones = left_half<int16_t>(1);
    CHECK(same(Mask(left_half(1)).shares(), left_half()));
    CHECK(same(Mask(left_half<uint16_t>(1)).shares(), left_half()));
    CHECK(same(Mask(signed_ones).shares(), left_half()));
}

TEST_CASE("a mask's values are shares, even if it is tagged as linear light") {
    const Image<float> fifth = image_of<float>({0, 0.2F, 1});
    const ConstPixelView linear(fifth.view(),
                                {SampleType::float32, Channels::grey, AlphaKind::none, Encoding::linear});
    CHECK(samples_of(Mask(linear).shares()) == Levels{0, 51, 255});
}

TEST_CASE("a mask of more rows than one band is read whole") {
    const Image<uint8_t> tall = drawn(2000, 700, 3, [](int, int y, int) { return y % 256; });
    CHECK(same(Mask(tall).shares(), drawn(2000, 700, 1, [](int, int y, int) { return y % 256; })));
}

TEST_CASE("alpha is the mask of a cut-out, but stray transparent pixels do not undo a drawing") {
    const Mask cut_out(layer([](int x, int y) { return x + y; }, on_the_left));
    CHECK(same(cut_out.shares(), left_half()));
    CHECK(cut_out.warnings().empty());

    const auto three_holes = [](int x, int y) { return y == 0 && x >= scene_width - 3 ? 0 : 255; };
    const Mask drawing(layer(on_the_left, three_holes));
    CHECK(same(drawing.shares(), left_half()));
    CHECK(drawing.warnings().empty());

    CHECK(Mask(layer([](int x, int y) { return x + y; }, three_holes)).warnings().size() == 1);
    CHECK(Mask(layer(on_the_left, [](int, int y) { return y < 30 ? 0 : 255; })).warnings().size() == 1);
}

TEST_CASE("the measured area is where a mask is at least half as bright as at its brightest") {
    CHECK(samples_of(Mask(image_of<uint8_t>({0, 49, 50, 100})).measured_area()) == Levels{0, 0, 255, 255});
}

TEST_CASE("feathering makes a ramp of that width") {
    const Image<uint8_t> soft = Mask(left_half()).shares(20);
    CHECK((soft(64, 50) == 255 && soft(66, 50) < 255 && soft(83, 50) > 0 && soft(85, 50) == 0));
    CHECK(std::is_sorted(soft.row(50), soft.row(50) + scene_width, std::greater()));
}

TEST_CASE("what is no mask is refused") {
    check_error(ErrorCode::invalid_argument, "the mask is empty", [] { return Mask(left_half(0)); });
    check_error(ErrorCode::invalid_argument, "no pixels", [] { return Mask(ConstPixelView()); });
    check_error(ErrorCode::invalid_argument, "5 bands", [] { return Mask(Image<uint8_t>(2, 2, 5)); });
}
