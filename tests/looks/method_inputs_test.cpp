// What `light` and the methods after it do with every kind of picture and option.

#include <bromide/cube.h>

#include <filesystem>
#include <future>

#include "looks/scenes.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// Two versions of one picture, which every method takes.
struct Versions {
    Picture reference = scene(31, 120, 80);
    Picture source = relit(reference, {1, 0.75, 0.5});
};

PixelBuffer graded(ConstPixelView source, ConstPixelView reference, Method method) {
    PixelBuffer out(source.width(), source.height(), source.format());
    apply_look(source, fit(measure(source, method), measure(reference, method)), out);
    return out;
}

Picture as_picture(ConstPixelView pixels) {
    Picture picture(pixels.width(), pixels.height(), 3);
    convert(pixels, picture);
    return picture;
}

template <class T>
Image<T> scaled(const Picture& picture, double white) {
    Image<T> image(picture.width(), picture.height(), 3);
    reference::for_each_place(3 * picture.width(), picture.height(), [&](int x, int y) {
        image.row(y)[x] = static_cast<T>(picture.row(y)[x] * white / 255);
    });
    return image;
}

}  // namespace

TEST_CASE("a method gives the same pixels each time, on any thread") {
    const Method method = GENERATE(from_range(content_methods));
    const Versions pictures;
    const auto result = [&] { return samples_of(matched(pictures.source, pictures.reference, method)); };
    std::future<Levels> elsewhere = std::async(std::launch::async, result);
    const Levels here = result();
    CHECK(here == elsewhere.get());
    CHECK(here != samples_of(pictures.source));
}

TEST_CASE("a method gives the same colours in every layout") {
    const Method method = GENERATE(from_range(content_methods));
    const Versions pictures;
    const Picture expected = matched(pictures.source, pictures.reference, method);
    for (const PixelFormat& format : {
             PixelFormat{SampleType::uint8, Channels::bgr, AlphaKind::padding},
             {SampleType::uint8, Channels::rgb, AlphaKind::premultiplied, Encoding::srgb, true},
             {SampleType::uint8, Channels::bands, AlphaKind::none, Encoding::srgb, false, 3},
             {SampleType::uint16, Channels::bgr, AlphaKind::straight},
             {SampleType::uint16, Channels::rgb, AlphaKind::none, Encoding::linear},
             {SampleType::int16},
             {SampleType::float16, Channels::rgb, AlphaKind::straight},
             {SampleType::float32, Channels::bgr, AlphaKind::premultiplied, Encoding::linear},
         }) {
        for (const Arrangement arrangement : {Arrangement::interleaved, Arrangement::planar}) {
            CAPTURE(method, to_string(format), arrangement);
            const PixelBuffer source = convert(pictures.source, format, arrangement);
            CHECK(decibels(as_picture(graded(source, pictures.reference, method)), expected) > 48);
        }
    }
}

TEST_CASE("a method takes 12 bits in 16, and floats far above white") {
    const Method method = GENERATE(Method::light, Method::local, Method::pair);
    CAPTURE(method);
    const Versions pictures;
    const auto deep = scaled<uint16_t>(pictures.reference, 4095);
    CHECK(reference::largest_difference(matched(scaled<uint16_t>(pictures.source, 4095), deep, method),
                                        deep) < 0.04 * 4095);
    const auto bright = scaled<float>(pictures.reference, 6);
    CHECK(reference::largest_difference(matched(scaled<float>(pictures.source, 6), bright, method), bright) <
          0.04 * 6);
}

TEST_CASE("a method takes no notice of what a mask or nodata leaves out") {
    const Method method = GENERATE(from_range(content_methods));
    CAPTURE(method);
    const Versions pictures;
    const Box hole{70, 0, 50, 60};
    const Picture mask =
        drawn(120, 80, 1, [&](int x, int y, int) { return is_inside(hole, x, y) ? 0 : 255; });
    const auto look_for = [&](const Picture& source, const MeasureOptions& options) {
        return fit(measure(source, method, options), measure(pictures.reference, method));
    };
    const Look masked = look_for(pictures.source, {mask.view(), {}});
    const Levels expected = samples_of(apply_look(pictures.source, masked));
    const Picture covered = with_thing(pictures.source, hole, {0, 1, 0}),
                  holed = with_thing(pictures.source, hole, {});
    CHECK(samples_of(apply_look(pictures.source, look_for(covered, {mask.view(), {}}))) == expected);
    CHECK(samples_of(apply_look(pictures.source, look_for(holed, {{}, 0.0F}))) == expected);
    CHECK(mean_of(cropped(apply_look(holed, masked, {{}, 0.0F, {}}), hole)) == 0);
}

TEST_CASE("a mask that falls between a large picture's samples is refused, with the cause") {
    const Picture source = flat({0.4, 0.4, 0.4}, 2100, 8);
    const Picture mask = drawn(2100, 8, 1, [](int x, int y, int) { return x < 2 && y < 2; });
    check_error(ErrorCode::invalid_argument, "one pixel in 5", [&] {
        fit(measure(source, Method::light, {mask.view(), {}}), measure(source, Method::light));
    });
}

TEST_CASE("strength makes a share of a method's change, and max_slope bounds it") {
    const Method method = GENERATE(from_range(content_methods));
    CAPTURE(method);
    const Versions pictures;
    const Picture dark = relit(pictures.source, {0.15, 0.15, 0.15});
    Look look = look_between(dark, pictures.reference, method);
    const Picture whole = apply_look(dark, look);
    look.strength = 0.5F;
    const Picture halfway =
        drawn(120, 80, 3, [&](int x, int y, int c) { return (dark(x, y, c) + whole(x, y, c)) / 2.0; });
    CHECK(reference::largest_difference(apply_look(dark, look), halfway) <= 1);
    look.strength = 0;
    CHECK(samples_of(apply_look(dark, look)) == samples_of(dark));

    const Look held = look_between(dark, pictures.reference, method, {1.2F});
    const auto mean_for = [&](double green) {
        return mean_of(apply_look(flat({0.1, green, 0.1}, 120, 80), held));
    };
    CHECK(3 * (mean_for(0.2) - mean_for(0.1)) < 1.2 * 25.5 * std::sqrt(3.0));
}

TEST_CASE("a method corrects a grey picture") {
    const Method method = GENERATE(from_range(content_methods));
    CAPTURE(method);
    const auto grey = [](const Picture& picture) {
        return drawn(picture.width(), picture.height(), 1,
                     [&](int x, int y, int) { return picture(x, y, 1); });
    };
    const Versions pictures;
    const Picture answer = grey(pictures.reference),
                  source = grey(relit(pictures.reference, {0.4, 0.4, 0.4}));
    CHECK(decibels(matched(source, answer, method), answer) >
          (method == Method::natural ? decibels(source, answer) + 6 : 45));
}

TEST_CASE("flat, clipped and tiny pictures stay finite, and are matched to themselves unchanged") {
    const Method method = GENERATE(from_range(content_methods));
    const auto [width, height] =
        GENERATE(std::pair(1, 1), std::pair(2, 3), std::pair(1, 40), std::pair(48, 32));
    const Picture usual = scene(32, width, height);
    const std::array<Picture, 5> pictures{relit(usual, {1, 1, 1}), relit(usual, {9, 9, 9}),
                                          flat({0, 0, 0}, width, height), flat({1, 1, 1}, width, height),
                                          flat({0.6, 0.4, 0.2}, width, height)};
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        CAPTURE(method, width, height, i);
        const Picture& picture = pictures[i];
        CHECK(reference::largest_difference(matched(picture, picture, method), picture) <= 4);
        // Applying a look refuses one that is not finite.
        const Picture& next = pictures[(i + 1) % pictures.size()];
        const bool needs_one_picture = method == Method::local || method == Method::pair;
        if (!needs_one_picture || i == 2 || i == 3) {
            CHECK(decibels(matched(picture, next, method), next) >= decibels(picture, next) - 0.1);
        }
    }
}

TEST_CASE("a method refuses more than three bands, and says why") {
    const Method method = GENERATE(from_range(content_methods));
    const PixelBuffer bands(8, 8, PixelFormat::usual(SampleType::uint8, 5));
    check_error(ErrorCode::invalid_argument, "mixes red, green and blue",
                [&] { measure(bands.view(), method); });
}

TEST_CASE("a global method's look is saved as a .cube, and local's is refused") {
    const Versions pictures;
    const std::filesystem::path path = "method_inputs_test.cube";
    for (const Method method : {Method::light, Method::natural, Method::pair}) {
        const Look look = look_between(pictures.source, pictures.reference, method);
        CHECK(save_cube(look, path).empty());
        CHECK(reference::largest_difference(apply_look(pictures.source, load_cube(path)),
                                            apply_look(pictures.source, look)) <= 1);
        std::filesystem::remove(path);
    }
    const Look local = look_between(pictures.source, pictures.reference, Method::local);
    check_error(ErrorCode::invalid_argument, "place", [&] { save_cube(local, path); });
    CHECK(!std::filesystem::exists(path));
}
