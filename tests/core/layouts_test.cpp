// Looks, histograms and matching on pixels of every layout, on the test device.

#include "core/placed_pixels.h"
#include "reference/looks.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;
using reference::level_at;
using reference::one_step;

namespace {

constexpr int width = 53, height = 11;

/// One for each way through `apply_look`. All keep colours inside 0..1, and none is steep.
std::vector<Look> varied_looks() {
    const std::vector<TransferFunction> curves{{{0.1F, 0.7F, 0.9F}}, {{0, 0.3F, 0.6F, 1}}, {{0.9F, 0.2F}}};
    ColourGrid grid = ColourGrid::identity(5);
    for (Colour& node : grid.nodes) {
        node = {0.5F * node[0] + 0.4F * node[1] * node[2], 0.1F + 0.8F * node[1],
                0.7F * node[2] + 0.2F * node[0]};
    }
    const std::vector<PointCurve> points{
        {{0, 0.4F, 1}, {0.1F, 0.5F, 0.9F}}, {{0, 1}, {0, 0.8F}}, {{0, 1}, {0.2F, 1}}};
    return {{curves, {}},
            {{}, grid},
            {curves, grid, Only::tone, 0.8F},
            {{}, {}, Only::all, 1, points},
            {{}, grid, Only::all, 1, points, points},
            {{}, grid, Only::all, 1, {}, {}, reference::uneven_field(4, 3, 1)}};
}

/// The same pixels as straight, sRGB-encoded floats.
PixelBuffer plain_floats(ConstPixelView pixels) {
    return reference::converted(pixels,
                                PixelFormat::usual(SampleType::float32, pixels.format().colour_count() + 1));
}

}  // namespace

TEST_CASE("a look takes every layout") {
    const Image<uint8_t> mask = reference::noise<uint8_t>(width, height, 1, 2),
                         placed_mask = mask.to(device());
    uint64_t number = 0;
    for (const Look& look : varied_looks()) {
        const PreparedLook prepared(look);
        for (const PixelFormat& format : varied_formats()) {
            const PixelBuffer content = reference::noise(width, height, format, 1);
            for (const bool is_partial : {false, true}) {
                const Layout layout = layout_numbered(++number % 7);
                CAPTURE(to_string(format), number, layout, is_partial);
                ApplyOptions plain, options;
                if (is_partial) {
                    plain = {mask.view(), {}, {}, false, 0.7F};
                    options = {placed_mask.view(), {}, {}, false, 0.7F};
                }
                PlacedPixels in(content, layout),
                    out(width, height, format, number % 3 == 0 ? Layout::planar : layout);
                apply_look(in.view(), prepared, out.view(), options);
                apply_look(in.view(), prepared, in.view(), options);
                const PixelBuffer expected = reference::graded(content, look, plain);
                CHECK(largest_difference(out.result(), expected) <= one_step(format.type));
                CHECK(largest_difference(in.result(), expected) <= one_step(format.type));
            }
        }
    }
}

TEST_CASE("what a look leaves alone keeps its very bits") {
    Image<uint8_t> mask(width, height, 1, device());
    fill(mask.region({0, 0, 20, height}), 255);
    const Box untouched{20, 0, width - 20, height};
    for (const PixelFormat& format : varied_formats()) {
        CAPTURE(to_string(format));
        const PixelBuffer content = reference::noise(width, height, format, 1);
        PlacedPixels pixels(content, Layout::interleaved);
        apply_look(pixels.view(), varied_looks()[1], pixels.view(), {mask.view(), {}, {}});
        const PixelBuffer result = pixels.result();
        CHECK(largest_difference(result.region(untouched), content.region(untouched)) == 0);
        CHECK(largest_difference(result, content) > 0.05);
    }
}

TEST_CASE("every layout is measured as its straight sRGB colours") {
    uint64_t number = 0;
    for (const PixelFormat& format : varied_formats()) {
        const PixelBuffer content = reference::noise(width, height, format, 1),
                          floats = plain_floats(content);
        PlacedPixels placed(content, layout_numbered(++number));
        const PixelBuffer reference = reference::painted(width, height, floats.format(), [](int x, int y) {
            return reference::Pixel{{0.2 + 0.01 * x, 0.3 + 0.04 * y, 0.1 + 0.001 * x * y}};
        });
        for (const Method method : {Method::histogram, Method::linear}) {
            CAPTURE(to_string(format), method);
            const Colours measured = measure(placed.view(), method), expected = measure(floats, method);
            REQUIRE(measured.count() == expected.count());
            const Colours wanted = measure(reference, method);
            CHECK(largest_difference(reference::graded(floats, fit(measured, wanted)),
                                     reference::graded(floats, fit(expected, wanted))) < 0.03);
        }
    }
}

TEST_CASE("a thumbnail has the straight sRGB colours of every layout") {
    uint64_t number = 0;
    for (const PixelFormat& format : varied_formats()) {
        CAPTURE(to_string(format));
        const PixelBuffer content = reference::noise(1100, 8, format, 1);
        PlacedPixels placed(content, layout_numbered(++number));
        const Thumbnail small = measure(placed.view(), Method::light).thumbnail;
        REQUIRE(small.step > 1);
        double worst = 0;
        reference::for_each_place(small.width, small.height, [&](int x, int y) {
            const reference::Pixel pixel = reference::pixel_at(content, x * small.step + small.step / 2,
                                                               y * small.step + std::min(small.step, 8) / 2);
            const int at = y * small.width + x;
            worst = std::max<double>(worst, std::abs(small.weights[at] - (pixel.alpha > 0 ? 1 : 0)));
            for (int c = 0; c < 3 && pixel.alpha > 0; ++c) {
                worst = std::max(worst, std::abs(small.colours[at][c] - pixel.colours[c]));
            }
        });
        CHECK(worst < 1e-4);
    }
}

TEST_CASE("histogram, match and transfer take every layout") {
    uint64_t number = 0;
    for (PixelFormat format : varied_formats()) {
        CAPTURE(to_string(format));
        const PixelBuffer content = reference::noise(width, height, format, 1);
        const PixelBuffer darker = reference::painted(width, height, format, [&](int x, int y) {
            reference::Pixel pixel = reference::pixel_at(content, x, y, format.encoding);
            pixel.colours = {pixel.colours[0] / 2, pixel.colours[1] / 3, pixel.colours[2] / 4};
            return pixel;
        });
        PlacedPixels source(content, layout_numbered(++number)), wanted(darker, layout_numbered(number + 1));
        const Histogram counts = histogram(source.view());
        CHECK(counts.channels() == format.colour_count());
        CHECK(counts.total() == measure(content).count());

        transfer(source.view(), match(counts, histogram(wanted.view())), source.view());
        const PixelBuffer result = source.result();
        double worst = 0;
        reference::for_each_place(width, height, [&](int x, int y) {
            if (reference::pixel_at(content, x, y).alpha > 0) {
                worst = std::max(
                    worst, largest_difference(result.region({x, y, 1, 1}), darker.region({x, y, 1, 1})));
            }
        });
        CHECK(worst < 0.02);
    }
}

TEST_CASE("transparent premultiplied pixels stay black, and soft edges are graded as straight colour") {
    const std::vector<uint8_t> bytes{0, 0, 0, 0, 32, 32, 32, 128, 64, 64, 64, 255};
    Image<uint8_t> image = image_of(bytes, device(), 1, 4);
    const PixelView pixels(image.view(), {SampleType::uint8, Channels::bgr, AlphaKind::premultiplied});
    CHECK(measure(pixels).levels.count(64) == 2);
    apply_look(pixels, Look{std::vector(3, TransferFunction{{0.25F, 1}}), {}}, pixels);
    CHECK(samples_of(image) == std::vector<uint8_t>{0, 0, 0, 0, 56, 56, 56, 128, 112, 112, 112, 255});
}

TEST_CASE("padding is not alpha, and passes through") {
    Image<uint8_t> image = image_of<uint8_t>({10, 20, 30, 0, 40, 50, 60, 7}, device(), 1, 4);
    for (const bool first : {false, true}) {
        const PixelView pixels(image.view(),
                               {SampleType::uint8, Channels::rgb, AlphaKind::padding, Encoding::srgb, first});
        CHECK(measure(pixels).count() == 2);
        apply_look(pixels, Look{std::vector(3, TransferFunction{{1, 0}}), {}}, pixels);
    }
    CHECK(samples_of(image) == std::vector<uint8_t>{245, 20, 30, 255, 215, 50, 60, 248});
}

TEST_CASE("each band is matched alone, the fourth too") {
    for (const int bands : {2, 4, 7}) {
        for (const SampleType type : {SampleType::uint8, SampleType::int16, SampleType::float32}) {
            const PixelFormat format{type, Channels::bands, AlphaKind::none, Encoding::srgb, false, bands};
            CAPTURE(to_string(format));
            const PixelBuffer content = reference::noise(width, height, format, 1);
            const double lowest = type == SampleType::uint8 ? 0 : -0.3;
            const PixelBuffer wanted = reference::painted(width, height, format, [&](int x, int y) {
                reference::Pixel pixel = reference::pixel_at(content, x, y);
                for (int band = 0; band < bands; ++band) {
                    pixel.colours[band] = lowest + pixel.colours[band] / (band + 2);
                }
                return pixel;
            });
            PlacedPixels pixels(content, bands == 4 ? Layout::interleaved : Layout::planar);
            apply_look(pixels.view(), fit(measure(pixels.view()), measure(wanted)), pixels.view());
            // Where two samples have become one, the lower is matched to a point between two neighbours.
            CHECK(largest_difference(pixels.result(), wanted) <= one_step(type) + 1.0 / (width * height));
            check_error(ErrorCode::invalid_argument, "mixes red, green and blue",
                        [&] { measure(pixels.view(), Method::linear); });
        }
    }
}

TEST_CASE("nodata is left out and left alone in every type") {
    for (const SampleType type :
         {SampleType::uint8, SampleType::int16, SampleType::float16, SampleType::float32}) {
        const PixelFormat format{type, Channels::bgr};
        CAPTURE(to_string(format));
        const float nodata = type == SampleType::uint8 ? 255 : -2000;
        PixelBuffer content = reference::noise(width, height, format, 1);
        for (int channel = 0; channel < 3; ++channel) {
            reference::set_level(content, 17, 3, channel, nodata);
        }
        PlacedPixels pixels(content, Layout::planar);
        CHECK(measure(pixels.view(), Method::histogram, {{}, nodata}).count() == width * height - 1);
        apply_look(pixels.view(), varied_looks()[0], pixels.view(), {{}, nodata, {}});
        const PixelBuffer result = pixels.result();
        CHECK(level_at(result, 17, 3, 1) == nodata);
        CHECK(largest_difference(result.region({0, 4, width, 7}),
                                 reference::graded(content.region({0, 4, width, 7}), varied_looks()[0])) <=
              one_step(type));
    }
}

TEST_CASE("a mask can weigh pixels") {
    const Image<uint8_t> image = image_of<uint8_t>({10, 20, 30, 40}, device());
    const Image<uint8_t> mask = image_of<uint8_t>({1, 255, 0, 51}, device());
    CHECK(measure(image, Method::histogram, {mask.view(), {}}).levels.count(10) == 1);
    const Colours weighed = measure(image, Method::histogram, {mask.view(), {}, false, true});
    CHECK(weighed.pixel_weight == 255);
    CHECK(std::vector{weighed.levels.count(10), weighed.levels.count(20), weighed.levels.count(30),
                      weighed.levels.count(40)} == std::vector<uint64_t>{1, 255, 0, 51});
}

TEST_CASE("a masked 16-bit look is within the stated bound of its exact result") {
    // Grids of all sizes with random nodes are as steep as looks get.
    const Image<uint16_t> image = reference::noise<uint16_t>(64, 64, 3, 1), placed = image.to(device());
    const Image<uint8_t> mask = reference::noise<uint8_t>(64, 64, 1, 2), placed_mask = mask.to(device());
    reference::Random random(3);
    for (const int size : {2, 9, 33}) {
        Look look{{}, ColourGrid::identity(size)};
        for (Colour& node : look.grid.nodes) {
            node = {random.sample<float>(), random.sample<float>(), random.sample<float>()};
        }
        for (const float curve_slope : {1.0F, 20.0F}) {
            CAPTURE(size, curve_slope);
            look.curves.assign(curve_slope > 1 ? 3 : 0,
                               TransferFunction{{0, 1}, 0.4F, 0.4F + 1 / curve_slope});
            const double slope = curve_slope * static_cast<float>(size - 1);
            CHECK(largest_difference(apply_look(placed, look, {placed_mask.view(), {}, {}}).to(Device()),
                                     reference::apply_look(image, look, {mask.view(), {}, {}})) <=
                  1 + std::floor(slope / 64));
        }
    }
}
