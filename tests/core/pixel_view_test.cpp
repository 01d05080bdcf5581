#include <bromide/bromide.h>

#include "support/errors.h"

using namespace bromide;
using bromide::test::check_error;

TEST_CASE("a layout that makes no sense is an Error that names the field") {
    std::vector<float> memory(1000);
    const auto refuses = [&](const std::string& field, const PixelFormat& format, const Strides& strides) {
        check_error(ErrorCode::invalid_argument, field,
                    [&] { PixelView(memory.data(), 4, 4, format, strides); });
    };
    constexpr SampleType real = SampleType::float32;
    const Strides fitting{48, 12, 4};
    refuses("format.type", {SampleType::float64}, fitting);
    refuses("format.bands", {real, Channels::bands}, fitting);
    refuses("format.bands", {real, Channels::rgb, AlphaKind::none, Encoding::srgb, false, 5}, fitting);
    refuses("format.alpha_first", {real, Channels::rgb, AlphaKind::none, Encoding::srgb, true}, fitting);
    refuses("strides.row", {real}, {44, 12, 4});
    refuses("strides.row", {real}, {-50, 12, 4});
    refuses("strides.pixel", {real}, {48, 8, 4});
    refuses("strides.channel", {real}, {48, 12, 0});
    refuses("strides.channel", {real}, {16, 4, 60});

    check_error(ErrorCode::invalid_argument, "null", [] { PixelView(nullptr, 4, 4, PixelFormat()); });
    check_error(ErrorCode::invalid_argument, "address",
                [&] { PixelView(reinterpret_cast<char*>(memory.data()) + 1, 4, 4, {real}); });
    Image<uint8_t> block(100, 1);
    check_error(ErrorCode::invalid_argument, "first_byte", [&] {
        PixelView(block.view(), 0, 4, 4, {}, {-12, 3, 1});
    });
    check_error(ErrorCode::invalid_argument, "format.type", [&] {
        PixelView(block.view(), {real, Channels::grey});
    });
    check_error(ErrorCode::shape_mismatch, "format.channels",
                [&] { PixelView(block.view(), PixelFormat()); });
}

TEST_CASE("a view finds its samples by signed strides") {
    std::vector<uint16_t> memory(24);
    const PixelFormat format{SampleType::uint16};
    const PixelView bottom_up(&memory[4], 4, 2, format, Strides::planar(format, -8, 16));
    CHECK(bottom_up.address(1, 1, 2) == &memory[17]);
    CHECK(bottom_up.region({2, 1, 2, 1}).address(1, 0) == &memory[3]);
    CHECK_THROWS_AS(bottom_up.address(4, 0), Error);
    CHECK_THROWS_AS(bottom_up.region({3, 0, 2, 1}), Error);
}

TEST_CASE("an Image is a view in the usual format, and a PixelBuffer takes it over") {
    Image<uint16_t> image(5, 3, 4);
    const void* first = image.data();
    const ConstPixelView view = image;
    CHECK(to_string(view.format()) == "uint16 RGB, straight alpha");
    const PixelBuffer owner = std::move(image);
    CHECK(owner.view().address(0, 0) == first);
    CHECK(owner.format() == view.format());
}

TEST_CASE("an output that overlaps its input or has another format is refused") {
    PixelBuffer pixels(8, 8, PixelFormat(), Device(), Arrangement::planar);
    const Look look{std::vector(3, TransferFunction{{1, 0}}), {}};
    check_error(ErrorCode::overlap, "overlaps", [&] {
        apply_look(pixels.region({0, 0, 4, 8}), look, pixels.region({3, 0, 4, 8}));
    });
    check_error(ErrorCode::overlap, "overlaps", [&] {
        convert(pixels.region({0, 0, 8, 4}), pixels.region({0, 1, 8, 4}));
    });
    PixelBuffer other(8, 8, {SampleType::uint8, Channels::bgr});
    check_error(ErrorCode::shape_mismatch, "BGR", [&] { apply_look(pixels, look, other); });

    apply_look(pixels.region({0, 0, 4, 8}), look, pixels.region({4, 0, 4, 8}));
    CHECK(*static_cast<const uint8_t*>(pixels.view().address(7, 7, 2)) == 255);
}

TEST_CASE("empty pixels give empty results") {
    const PixelBuffer none(0, 5, {SampleType::float16});
    PixelBuffer out = convert(none, none.format());
    apply_look(none, Look(), out);
    CHECK(out.empty());
    CHECK(measure(none).count() == 0);
    CHECK(histogram(none).total() == 0);
}
