#include "looks/pictures.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;

namespace {

/// The mean gap between neighbours in a row.
double roughness(const Image<uint8_t>& image) {
    double sum = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 1; x < image.width(); ++x) {
            sum += std::abs(image(x, y) - image(x - 1, y));
        }
    }
    return sum / image.width() / image.height();
}

}  // namespace

TEMPLATE_TEST_CASE("strength 0, and an identity grid, give the source's pixels", "", uint8_t, uint16_t) {
    const auto source = reference::noise<TestType>(300, 200, 4, 1);
    const Look none{{}, reference::twisted_grid(5, 1), Only::colour, 0};
    CHECK(largest_difference(apply_look(source, none, {{}, {}, 1, true}), source) == 0);
    for (const int size : {2, 33}) {
        CHECK(largest_difference(apply_look(source, Look{{}, ColourGrid::identity(size)}), source) == 0);
    }
}

TEST_CASE("half the strength keeps half the contrast against a flat reference") {
    const Image<uint8_t> source = image_of(Levels{0, 21, 100, 254});
    for (const Method method : all_methods) {
        Look look = look_between(source, Image<uint8_t>(4, 4), method);
        CHECK(samples_of(apply_look(source, look)) == Levels{0, 0, 0, 0});
        look.strength = 0.5;
        CHECK(samples_of(apply_look(source, look)) == Levels{0, 11, 50, 127});
    }
}

TEST_CASE("only tone keeps the hue, and only colour keeps the luma") {
    const auto source = reference::scenery<uint8_t>(200, 100, 3, 1);
    Look look{{{{0.3F, 1}}, {{0, 0.6F, 1}}, {{0, 0.5F}}}, {}};
    const Image<uint8_t> whole = apply_look(source, look);

    look.only = Only::colour;
    CHECK(largest_difference(luma(apply_look(source, look)), luma(source)) <= 1);
    CHECK(largest_difference(apply_look(source, look), source) > 30);

    look.only = Only::tone;
    CHECK(largest_difference(luma(apply_look(source, look)), luma(whole)) <= 1);
    const Levels grey = samples_of(apply_look(image_of(Levels{90, 90, 90}, Device(), 1, 3), look));
    CHECK((grey[0] == grey[1] && grey[1] == grey[2] && grey[0] > 100));
}

TEST_CASE("a Look's own arithmetic agrees with the pipelines") {
    const auto source = reference::noise<uint16_t>(500, 1, 3, 1);
    for (const Only only : {Only::all, Only::tone, Only::colour}) {
        const Look look{std::vector<TransferFunction>(3, {{0, 0.7F, 1}}), reference::twisted_grid(7, 1), only,
                        0.8F};
        const auto expected = drawn<uint16_t>(500, 1, 3, [&](int x, int, int c) {
            const auto unit = [&](int channel) { return static_cast<float>(source(x, 0, channel)) / 65535; };
            return 65535 * look({unit(0), unit(1), unit(2)})[c];
        });
        CHECK(largest_difference(apply_look(source, look), expected) <= 1);
    }
}

TEST_CASE("dither fills the gaps between levels, and keeps local means") {
    const int channels = GENERATE(1, 3);
    const Method method = GENERATE(Method::histogram, Method::linear);
    const Image<uint8_t> source = faint_gradient(channels);
    const Look look = look_between(source, full_ramp(channels), method);
    const Image<uint8_t> plain = apply_look(source, look), dithered = apply_look(source, look, {{}, {}, 1});
    for (int x = 0; x < 256; x += 16) {
        CHECK(std::abs(mean_of(dithered.region({x, 0, 16, 256})) - plain(x, 0)) < 0.6);
    }
    const Histogram counts = histogram(dithered);
    CHECK(std::count(counts.counts().row(0), counts.counts().row(0) + 256, 0) < 50);
    CHECK(largest_difference(dithered, apply_look(source, look, {{}, {}, 1})) == 0);
    CHECK(largest_difference(dithered, apply_look(source, look, {{}, {}, 2})) > 0);
}

TEST_CASE("keep_detail makes the change without amplifying noise or blurring edges") {
    reference::Random random(1);
    const auto source =
        drawn(200, 100, 1, [&](int x, int, int) { return (x < 100 ? 90 : 150) + random.between(-2, 2); });
    const Look steep{std::vector<TransferFunction>(3, {{0, 1}, 75 / 255.0F, 160 / 255.0F}), {}};
    const Image<uint8_t> plain = apply_look(source, steep),
                         kept = apply_look(source, steep, {{}, {}, {}, true});
    CHECK(roughness(plain) > 2.5 * roughness(source));
    CHECK(roughness(kept) < 1.6 * roughness(source));
    for (const int x : {0, 97, 101, 197}) {
        CHECK(std::abs(mean_of(kept.region({x, 0, 2, 100})) - mean_of(plain.region({x, 0, 2, 100}))) < 10);
    }
}

TEMPLATE_TEST_CASE("under keep_detail, transparent and nodata pixels might as well be cropped off", "",
                   uint8_t, uint16_t) {
    constexpr int white = std::numeric_limits<TestType>::max();
    const int channels = GENERATE(1, 2, 3, 4);
    const bool by_alpha = channels % 2 == 0;
    const Box inside{9, 14, 50, 30};
    const auto whole = reference::scenery<TestType>(50, 30, channels, 1);
    auto framed = drawn<TestType>(90, 50, channels,
                                  [&](int, int, int c) { return by_alpha && c == channels - 1 ? 0 : white; });
    copy(whole, framed.region(inside));

    const Look look{std::vector<TransferFunction>(3, {{0, 0.1F, 0.9F, 0.5F}}), {}};
    ApplyOptions options{{}, by_alpha ? std::nullopt : std::optional<float>(white), {}, false};
    const Image<TestType> plain = apply_look(framed, look, options);
    options.keep_detail = true;
    Image<TestType> kept = apply_look(framed, look, options);
    const Image<TestType> cropped(kept.region(inside), Device());
    CHECK(largest_difference(cropped, apply_look(whole, look, {{}, {}, {}, true})) <= 1);
    copy(plain.region(inside), kept.region(inside));
    CHECK(largest_difference(kept, plain) <= 1);
}

TEST_CASE("under keep_detail, a NaN does not darken its neighbours") {
    Image<float> image(40, 40);
    fill(image, 0.5F);
    fill(image.region({0, 0, 20, 40}), std::nanf(""));
    const Look look{std::vector<TransferFunction>(3, {{0, 0.8F, 1}}), {}};
    const Image<float> result = apply_look(image, look, {{}, {}, {}, true});
    CHECK(std::isnan(result(19, 20)));
    CHECK(std::abs(result(20, 20) - 0.8F) < 1e-5);
}

TEST_CASE("no valid pixel turns into nodata") {
    const Look to_black{std::vector<TransferFunction>(3, {{0, 0}}), {}};
    CHECK(samples_of(apply_look(image_of(Levels{0, 0, 0, 255, 0, 0}, Device(), 1, 3), to_black,
                                {{}, 0.0F, {}})) == Levels{0, 0, 0, 1, 1, 1});
}

TEST_CASE("a tall image is the same in bands") {
    const auto source = reference::scenery<uint8_t>(1000, 1500, 3, 1);
    const Look look{{}, reference::twisted_grid(5, 1), Only::tone};
    const Image<uint8_t> mask = reference::noise<uint8_t>(1000, 1500, 1, 2);
    const ApplyOptions options{mask.view(), {}, {}};
    CHECK(largest_difference(apply_look(source, look, options),
                             reference::apply_look(source, look, options)) <= 1);
}

TEST_CASE("a look that cannot be applied is refused") {
    Image<uint8_t> image(4, 4, 3);
    const auto refused = [&](ErrorCode code, const char* words, const auto& spoil) {
        Look look{{}, ColourGrid::identity(2)};
        spoil(look);
        check_error(code, words, [&] { apply_look(image, look, image); });
    };
    refused(ErrorCode::invalid_argument, "strength is 1.5", [](Look& look) { look.strength = 1.5; });
    refused(ErrorCode::shape_mismatch, "three curves", [](Look& look) { look.curves.resize(2); });
    refused(ErrorCode::shape_mismatch, "needs 8 nodes", [](Look& look) { look.grid.nodes.pop_back(); });
    refused(ErrorCode::invalid_argument, "node 3", [](Look& look) { look.grid.nodes[3][1] = std::nanf(""); });
    refused(ErrorCode::invalid_argument, "domain", [](Look& look) { look.grid.domain_max[2] = 0; });
    check_error(ErrorCode::shape_mismatch, "baked for 3",
                [&] { apply_look(image, BakedLook<uint8_t>(Look(), 4)); });
    const Image<uint8_t> mask(4, 5);
    check_error(ErrorCode::shape_mismatch, "the mask", [&] {
        apply_look(image, Look(), {mask.view(), {}, {}});
    });
}
