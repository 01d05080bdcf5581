#include "looks/pictures.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;

namespace {

/// The means, then the covariances row by row, in levels.
template <class T>
std::array<double, 12> moments_of(const Image<T>& image) {
    const std::vector<T> samples = samples_of(image);
    const double pixels = static_cast<double>(samples.size()) / 3;
    std::array<double, 12> moments{};
    for (std::size_t i = 0; i < samples.size(); ++i) {
        moments[i % 3] += samples[i] / pixels;
    }
    for (std::size_t i = 0; i < samples.size(); i += 3) {
        for (int k = 0; k < 9; ++k) {
            moments[3 + k] +=
                (samples[i + k / 3] - moments[k / 3]) * (samples[i + k % 3] - moments[k % 3]) / pixels;
        }
    }
    return moments;
}

/// The mean gap between sorted projections of two pictures of one size.
double sliced_distance(const Image<uint8_t>& a, const Image<uint8_t>& b) {
    reference::Random random(5);
    const Levels first = samples_of(a), second = samples_of(b);
    double sum = 0;
    for (int slice = 0; slice < 40; ++slice) {
        const std::array axis{random.sample<double>() - 0.5, random.sample<double>() - 0.5,
                              random.sample<double>() - 0.5};
        const auto projected = [&](const Levels& samples) {
            std::vector<double> positions;
            for (std::size_t i = 0; i < samples.size(); i += 3) {
                positions.push_back(axis[0] * samples[i] + axis[1] * samples[i + 1] +
                                    axis[2] * samples[i + 2]);
            }
            std::sort(positions.begin(), positions.end());
            return positions;
        };
        const std::vector<double> from = projected(first), to = projected(second);
        for (std::size_t i = 0; i < from.size(); ++i) {
            sum += std::abs(from[i] - to[i]) / static_cast<double>(from.size()) / 40;
        }
    }
    return sum;
}

/// Blue shadows and orange highlights.
Image<uint8_t> teal_and_orange(int width, int height) {
    return drawn(width, height, 3, [&](int x, int y, int c) {
        const double tone = 40 + 150.0 * x / width,
                     warmth = 45 * std::tanh((tone - 120) / 15) * (0.5 + 0.5 * y / height);
        return tone + (1 - c) * warmth * (c == 2 ? 1 : 0.8) + (x * 7 + y * 3 + c) % 5;
    });
}

int largest_step(const Image<uint8_t>& image) {
    int largest = 0;
    for (int x = 1; x < image.width(); ++x) {
        largest = std::max(largest, std::abs(image(x) - image(x - 1)));
    }
    return largest;
}

}  // namespace

TEMPLATE_TEST_CASE("the histogram method is `match`, exactly", "", uint8_t, uint16_t) {
    for (int channels : {1, 3}) {
        const auto source = reference::noise<TestType>(97, 61, channels, 1);
        const auto wanted = reference::scenery<uint8_t>(50, 50, channels, 2);
        const auto expected = transfer(source, match(histogram(source), histogram(wanted)));
        const Look look = look_between(source, wanted, Method::histogram);
        CHECK(largest_difference(apply_look(source, look), expected) == 0);

        Image<uint8_t> everywhere(97, 61);
        fill(everywhere, 255);
        CHECK(largest_difference(apply_look(source, look, {everywhere.view(), {}, {}}), expected) == 0);
    }
}

TEST_CASE("nodata is left out and left alone") {
    const Image<uint16_t> source = image_of(DeepLevels{0, 0, 0, 0, 10, 20, 30, 40});
    const Colours wanted = measure(image_of(DeepLevels{100, 110, 120, 130}));
    const Look look = fit(measure(source, Method::histogram, {{}, 0.0F}), wanted);
    CHECK(samples_of(apply_look(source, look, {{}, 0.0F, {}})) == DeepLevels{0, 0, 0, 0, 100, 110, 120, 130});
    CHECK(samples_of(apply_look(source, fit(measure(source), wanted))) ==
          DeepLevels{110, 110, 110, 110, 115, 120, 125, 130});
}

TEST_CASE("linear scales by the reference's deviation over the source's") {
    CHECK(samples_of(matched(image_of(Levels{100, 110}), image_of(Levels{50, 150}), Method::linear)) ==
          Levels{50, 150});
    const auto rgb = [](const auto& samples) { return image_of(samples, Device(), 1, 3); };
    CHECK(samples_of(matched(rgb(Levels{100, 100, 100, 110, 110, 110}),
                             rgb(Levels{50, 50, 50, 150, 150, 150}), Method::linear)) ==
          Levels{50, 50, 50, 150, 150, 150});
    CHECK(samples_of(matched(rgb(DeepLevels{100, 7, 7, 110, 7, 7}), rgb(DeepLevels{50, 9, 9, 150, 9, 9}),
                             Method::linear)) == DeepLevels{50, 9, 9, 150, 9, 9});
}

TEST_CASE("linear matches mean and covariance with a symmetric map") {
    const auto source = reference::scenery<uint16_t>(400, 300, 3, 1);
    const auto wanted = drawn<uint16_t>(100, 100, 3, [](int x, int y, int c) {
        return 24000 + 60 * (c + 1) * x + 50 * (2 - c) * y + (c == 1 ? 300 * (x * y % 11) : 0);
    });
    const Look look = look_between(source, wanted, Method::linear);
    const auto got = moments_of(apply_look(source, look)), expected = moments_of(wanted);
    for (int i = 0; i < 12; ++i) {
        CHECK(std::abs(got[i] / expected[i] - 1) < 1e-3);
    }
    // Of all maps that match them, the one that moves colours least is symmetric.
    const auto gain = [&](int from, int to) {
        return look.grid.nodes[1 << from][to] - look.grid.nodes[0][to];
    };
    for (int c = 0; c < 3; ++c) {
        CHECK(std::abs(gain(c, (c + 1) % 3) - gain((c + 1) % 3, c)) < 1e-5);
    }
}

TEST_CASE("every method is sensible on degenerate pictures") {
    std::vector<Image<uint8_t>> pictures;
    pictures.push_back(drawn(1, 1, 3, [](int, int, int c) { return 60 + 50 * c; }));
    pictures.push_back(drawn(9, 9, 3, [](int, int, int) { return 0; }));
    pictures.push_back(drawn(64, 2, 3, [](int x, int, int) { return 60 + 2 * x; }));
    pictures.push_back(drawn(64, 2, 3, [](int x, int, int c) { return c == 0 ? 60 + 2 * x : 90; }));
    pictures.push_back(drawn(2, 1, 3, [](int x, int, int c) { return x == c ? 150 : 100; }));
    pictures.push_back(drawn(64, 2, 1, [](int x, int, int) { return 90 + x; }));
    pictures.push_back(reference::scenery<uint8_t>(60, 40, 3, 1));
    for (const Method method : {Method::linear, Method::distribution}) {
        for (std::size_t from = 0; from < pictures.size(); ++from) {
            const Image<uint8_t>& source = pictures[from];
            CAPTURE(method, from);
            for (const Image<uint8_t>& wanted : pictures) {
                CAPTURE(wanted.width(), wanted.channels());
                const Look look = look_between(source, wanted, method);
                const Image<uint8_t> result = apply_look(source, look);
                if (&wanted == &source) {
                    CHECK(largest_difference(result, source) <= 1);
                }
                const bool as_luma = source.channels() == 1 && wanted.channels() == 3;
                if (method == Method::linear || source.channels() == 3) {
                    CHECK(std::abs(mean_of(result) - (as_luma ? mean_of(luma(wanted)) : mean_of(wanted))) <
                          (method == Method::linear ? 1 : 4));
                }
            }
        }
    }
}

TEST_CASE("linear does not blow up the rounding of a grey picture") {
    const auto source =
        drawn(200, 50, 3, [](int x, int y, int c) { return 30 + x + ((x + y) % 3 == c ? 1 : 0); });
    const Image<uint8_t> result = matched(source, teal_and_orange(100, 100), Method::linear);
    for (int c = 0; c < 3; ++c) {
        CHECK(std::abs(result(100, 0, c) - result(100, 1, c)) <= 2);
    }
}

TEST_CASE("distribution comes closer than curves do, and repeats") {
    const auto source = reference::scenery<uint8_t>(400, 120, 3, 1), wanted = teal_and_orange(400, 120);
    const Look look = look_between(source, wanted, Method::distribution);
    CHECK(sliced_distance(apply_look(source, look), wanted) <
          0.6 * sliced_distance(matched(source, wanted, Method::histogram), wanted));
    CHECK((look.grid.nodes == look_between(source, wanted, Method::distribution).grid.nodes));
}

TEST_CASE("a black-and-white reference leaves no colour") {
    for (const Method method : {Method::linear, Method::distribution}) {
        const Image<uint8_t> result = matched(reference::noise<uint8_t>(40, 40, 3, 1), full_ramp(3), method);
        CHECK(largest_difference(result,
                                 drawn(40, 40, 3, [&](int x, int y, int) { return result(x, y, 1); })) <= 1);
    }
}

TEST_CASE("a slope limit bounds the steps, and keeps the mean") {
    CHECK(largest_step(matched(faint_gradient(), full_ramp(), Method::histogram)) == 16);
    for (const Method method : all_methods) {
        for (const int channels : {1, 3}) {
            CAPTURE(method, channels);
            const Image<uint8_t> result =
                matched(faint_gradient(channels), full_ramp(channels), method, {3.0F});
            // In a grid the limit is for a step in one channel, and here all three step.
            CHECK(largest_step(result) <= (method == Method::distribution && channels == 3 ? 6 : 3));
            CHECK(largest_step(result) >= 2);
            CHECK(std::abs(mean_of(result) - 131) < 8);
        }
    }
}

TEST_CASE("pooling pictures is measuring them side by side") {
    const auto both = reference::scenery<uint8_t>(300, 40, 3, 3), source = teal_and_orange(90, 30);
    const auto deep_half =
        drawn<uint16_t>(100, 40, 3, [&](int x, int y, int c) { return 257 * both(200 + x, y, c); });
    for (const Method method : all_methods) {
        Colours pooled;
        pooled += measure(both.region({0, 0, 200, 40}), method);
        pooled += measure(deep_half, method);
        CHECK(largest_difference(apply_look(source, fit(measure(source, method), pooled)),
                                 matched(source, both, method)) <= (method == Method::distribution ? 6 : 1));
    }
}

TEST_CASE("pooling many pictures takes bounded memory") {
    const Colours one = measure(reference::noise<uint8_t>(300, 300, 3, 1), Method::distribution);
    Colours pooled = measure(full_ramp(), Method::distribution);
    for (int i = 0; i < 5; ++i) {
        pooled += one;
    }
    CHECK(pooled.cells.size() <= 65536);
    double count = 0;
    for (const ColourCell& cell : pooled.cells) {
        count += cell.count;
    }
    CHECK(count == 5 * 300 * 300 + 256);
}

TEST_CASE("floats are measured without their NaNs") {
    const Image<float> source = image_of<float>({0.2F, std::nanf(""), 0.4F});
    const std::vector<float> result = samples_of(matched(source, image_of(Levels{51, 255}), Method::linear));
    CHECK(std::abs(result[0] - 0.2) + std::abs(result[2] - 1) < 1e-4);
    CHECK(std::isnan(result[1]));
}

TEST_CASE("what cannot be fitted is refused") {
    const Image<uint8_t> ramp = full_ramp(), black(256, 1), small(3, 1);
    const Colours all = measure(ramp), none = measure(ramp, Method::histogram, {black.view(), {}});
    check_error(ErrorCode::invalid_argument, "no pixel of the source", [&] { fit(none, all); });
    check_error(ErrorCode::invalid_argument, "no pixel of the reference", [&] { fit(all, none); });
    check_error(ErrorCode::invalid_argument, "different methods",
                [&] { fit(all, measure(ramp, Method::linear)); });
    Colours made_up = measure(full_ramp(3));
    made_up.method = Method::distribution;
    check_error(ErrorCode::invalid_argument, "needs cells", [&] { fit(made_up, made_up); });
    made_up.cells.push_back({{0, -1, 0}, 256});
    check_error(ErrorCode::invalid_argument, "from 0 to 1", [&] { fit(made_up, made_up); });
    check_error(ErrorCode::invalid_argument, "max_slope is 0.5", [&] { fit(all, all, {0.5F}); });
    check_error(ErrorCode::shape_mismatch, "the mask", [&] {
        measure(ramp, Method::linear, {small.view(), {}});
    });
    check_error(ErrorCode::invalid_argument, "nodata is 256", [&] {
        measure(ramp, Method::linear, {{}, 256.0F});
    });
}
