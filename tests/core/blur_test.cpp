#include "reference/blur.h"

#include <limits>

#include "core/harness.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;
using reference::noise;

namespace {

using Levels = std::vector<uint8_t>;
using Floats = std::vector<float>;

template <class T>
Image<T> on_host(const Image<T>& image) {
    return image.to(Device());
}

}  // namespace

TEST_CASE("a box blur divides by the window's true area, and rounds halves up", "[blur]") {
    const Image<uint8_t> image = image_of<uint8_t>({1, 2, 3, 4, 5, 6, 7, 8, 9}, device(), 3);
    CHECK(samples_of(box_blur(image, 0)) == samples_of(image));
    CHECK(samples_of(box_blur(image, 1)) == Levels{3, 4, 4, 5, 5, 6, 6, 7, 7});
    CHECK(samples_of(reference::box_blur(on_host(image), 1)) == Levels{3, 4, 4, 5, 5, 6, 6, 7, 7});
    CHECK(samples_of(box_blur(image, INT32_MAX)) == Levels(9, 5));
    CHECK(samples_of(box_blur(image_of<uint16_t>({65534, 65535}, device()), 1)) ==
          std::vector<uint16_t>{65535, 65535});
    CHECK(samples_of(box_blur(image_of<float>({0, 3, 9}, device()), 1)) == Floats{1.5, 4, 6});
    CHECK(box_blur(Image<uint8_t>(0, 5, 3, device()), 2).empty());
}

TEST_CASE("a huge window tells a half from just under it", "[blur]") {
    const auto check = [](auto white, int side) {
        using T = decltype(white);
        CAPTURE(white, side);
        Image<T> image = filled<T>(side, side, white);
        const auto is_flat_at = [&](T level) {
            const std::vector<T> samples = samples_of(box_blur(image, side));
            return samples == std::vector<T>(samples.size(), level);
        };
        fill(image.region({0, 0, side / 2, side}), white - 1);
        CHECK(is_flat_at(white));
        fill(image.region({side - 1, 7, 1, 1}), white - 1);
        CHECK(is_flat_at(white - 1));
    };
    // The largest sums that fit in 31 bits, and sums past 32.
    check(uint8_t{255}, 2896);
    check(uint8_t{255}, 4200);
    check(uint16_t{65535}, 2000);
}

TEST_CASE("each type's box blur agrees with plain loops", "[blur]") {
    const auto check = [](auto zero, double bound) {
        const auto image = noise<decltype(zero)>(301, 200, 3, 4);
        CHECK(largest_difference(on_host(box_blur(image.to(device()), 17)), reference::box_blur(image, 17)) <=
              bound);
    };
    check(uint8_t{}, 0);
    check(uint16_t{}, 0);
    check(float{}, 2e-7);
}

TEST_CASE("a window too large for narrow sums is exact on varied samples", "[blur]") {
    Image<uint8_t> image = noise<uint8_t>(3100, 2900, 2, 5);
    fill(image.region({0, 0, 2000, 2500}), 255);
    CHECK(largest_difference(on_host(box_blur(image.to(device()), 1500)), reference::box_blur(image, 1500)) ==
          0);
}

TEST_CASE("transparent pixels lend no colour", "[blur]") {
    const Image<uint8_t> image =
        image_of<uint8_t>({200, 255, 10, 0, 10, 0, 10, 0, 60, 100, 0, 50}, device(), 1, 2);
    CHECK(samples_of(box_blur(image, 1, Alpha::last)) ==
          Levels{200, 128, 200, 85, 0, 0, 60, 33, 40, 50, 40, 75});
    CHECK(samples_of(variable_blur(image, filled(6, 1, 0.5F), Alpha::last)) ==
          Levels{200, 191, 200, 43, 0, 0, 60, 17, 53, 75, 24, 63});

    // Far from a float table's origin, its rounding must not pass for a trace of alpha.
    Image<float> floats = noise<float>(300, 200, 4, 3);
    reference::for_each_pixel(floats,
                              [&](int x, int y) { floats(x, y, 3) = std::pow(floats(x, y, 3), 9.0F); });
    fill(floats.region({250, 150, 50, 50}), 0.0F);
    const Image<float> blurred = on_host(box_blur(floats.to(device()), 3, Alpha::last));
    CHECK(largest_difference(Image<float>(blurred.region({255, 155, 45, 45}), Device()),
                             Image<float>(45, 45, 4)) < 1e-9);
}

TEST_CASE("a sample that is not finite counts as 0, and spoils nothing else", "[blur]") {
    const Image<float> image = image_of<float>({not_a_number, 3, -infinity, 6, 6, 6}, device());
    const Floats expected{1.5, 1, 3, 4, 6, 6};
    CHECK(samples_of(box_blur(image, 1)) == expected);
    CHECK(samples_of(variable_blur(image, filled(6, 1, 1.0F))) == expected);
    CHECK(samples_of(local_statistics(image, 1).mean) == expected);
    CHECK(largest_difference(on_host(guided_filter(image, image, 1, 1.0F)),
                             reference::guided_filter(on_host(image), on_host(image), 1, 1.0F)) < 1e-4);
}

TEST_CASE("a whole radius in a map gives the box blur, and a fraction blends", "[blur]") {
    const Image<uint16_t> image = noise<uint16_t>(90, 70, 4, 1).to(device());
    for (const Alpha alpha : {Alpha::none, Alpha::last}) {
        const bool same = samples_of(variable_blur(image, filled(90, 70, 6.0F), alpha)) ==
                          samples_of(box_blur(image, 6, alpha));
        CHECK(same);
    }
    const Image<uint8_t> row = image_of<uint8_t>({0, 0, 120, 0, 30}, device());
    CHECK(samples_of(variable_blur(row, image_of<float>({infinity, 0.25, 1.5, not_a_number, -2},
                                                        device()))) == Levels{30, 10, 35, 0, 30});
}

TEST_CASE("depth of field is sharp at the focus, and takes depth of any type", "[blur]") {
    const Image<uint8_t> row = image_of<uint8_t>({0, 0, 120, 0, 30}, device());
    const Levels expected{0, 30, 120, 50, 30};
    CHECK(samples_of(depth_of_field(row, image_of<uint8_t>({255, 0, 255, 0, 255}, device()), 1, 1)) ==
          Levels{0, 40, 120, 50, 30});
    CHECK(samples_of(depth_of_field(row, image_of<uint16_t>({0, 65535, 0, 32768, 0}, device()), 0, 2)) ==
          expected);
    CHECK(samples_of(depth_of_field(row, image_of<float>({-1, 7, not_a_number, 0.5, 0}, device()), 0, 2)) ==
          expected);
}

TEST_CASE("variance is never negative, and keeps small differences in large levels", "[blur]") {
    for (const float level : {0.0308219F, 0.7F, 12345.678F}) {
        for (const float variance : samples_of(local_statistics(filled(4, 4, level), 1).variance)) {
            CHECK(variance >= 0);
            CHECK(std::sqrt(variance) <= 1e-6 * level);
        }
    }
    const LocalStatistics found = local_statistics(image_of<uint16_t>({65534, 65535}, device()), 1);
    CHECK(samples_of(found.mean) == Floats{65534.5, 65534.5});
    CHECK(samples_of(found.variance) == Floats{0.25, 0.25});
    const bool flat =
        samples_of(local_statistics(filled<uint16_t>(500, 500, 65535), 400).variance) == Floats(250'000, 0);
    CHECK(flat);
}

TEST_CASE("sums of floats keep their stated accuracy beside a far larger sample", "[blur]") {
    constexpr int width = 300, height = 200;
    for (const float spike : {1e4F, -1e8F}) {
        Image<float> image = noise<float>(width, height, 1, 5);
        image(7, 3) = spike;
        const double share = (512 + width + height) * std::ldexp(1.0, -50);
        const double sums = share * (std::abs(spike) + width * height);
        const double squares = share * (double{spike} * spike + width * height);
        for (const int radius : {0, 2, 60}) {
            CAPTURE(spike, radius);
            const LocalStatistics found = local_statistics(image.to(device()), radius);
            const reference::Statistics expected = reference::local_statistics(image, radius);
            // A difference counts relative to the value, or to the last argument where that is larger.
            const double least_area = (radius + 1) * (radius + 1);
            CHECK(largest_difference(on_host(found.mean), expected.mean, sums / least_area / 2e-7) <= 2e-7);
            CHECK(largest_difference(on_host(found.variance), expected.variance,
                                     squares / least_area / 2e-7) <= 2e-7);
        }
    }
}

TEST_CASE("a blur of floats serves both ends of their range", "[blur]") {
    for (const float level : {0.0F, 1e-36F, -1e-20F, 1e30F, std::numeric_limits<float>::max()}) {
        CAPTURE(level);
        const Image<float> flat = filled(90, 70, level);
        const bool unchanged = samples_of(box_blur(flat, 40)) == samples_of(flat);
        CHECK(unchanged);
    }
}

TEST_CASE("the guided filter removes noise and keeps the guide's edge", "[blur]") {
    Image<uint8_t> step(64, 32), noisy = noise<uint8_t>(64, 32, 1, 2);
    reference::for_each_pixel(step, [&](int x, int y) {
        step(x, y) = x < 32 ? 40 : 200;
        noisy(x, y) = step(x, y) + noisy(x, y) % 41 - 20;
    });
    CHECK(largest_difference(on_host(guided_filter(noisy.to(device()), step.to(device()), 8, 1e-4F)), step) <=
          3);
}

TEST_CASE("the guided filter meets its error bound where the guide is nearly flat", "[blur]") {
    const Image<float> image = noise<float>(120, 80, 1, 1);
    for (const float epsilon : {1e-2F, 1e-4F, 1e-6F, 1e-9F}) {
        Image<float> guide = noise<float>(120, 80, 1, 2);
        reference::for_each_pixel(guide, [&](int x, int y) {
            guide(x, y) = 1 - 3 * std::sqrt(epsilon) * (guide(x, y) + image(x, y)) / 2;
        });
        CAPTURE(epsilon);
        CHECK(largest_difference(on_host(guided_filter(image.to(device()), guide.to(device()), 2, epsilon)),
                                 reference::guided_filter(image, guide, 2, epsilon)) <=
              1e-6 + 1e-7 / epsilon);
    }
}

TEST_CASE("the guided filter of bytes meets its error bound at the extremes of its sums", "[blur]") {
    // Black and white give the largest sums, and a guide of two close levels the steepest slopes.
    Image<uint8_t> image(230, 120), faint(230, 120);
    reference::for_each_pixel(image, [&](int x, int y) {
        image(x, y) = x < 110 || (x + y) % 2 == 0 ? 0 : 255;
        faint(x, y) = image(x, y) == 0 ? 250 : 255;
    });
    for (const float epsilon : {1e38F, 1.0F, 1e-2F, 1e-4F, 1e-6F}) {
        for (const int radius : {0, 3, 20, 49, 60}) {
            for (const Image<uint8_t>* guide : {&image, &faint}) {
                CAPTURE(epsilon, radius, guide == &faint);
                const auto found = guided_filter(image.to(device()), guide->to(device()), radius, epsilon);
                CHECK(largest_difference(on_host(found),
                                         reference::guided_filter(image, *guide, radius, epsilon)) <=
                      0.5 + 255 * (1e-6 + 1e-7 / epsilon));
            }
        }
    }
}

TEST_CASE("the variance of bytes is right on both sides of 31 bits", "[blur]") {
    // The squared differences in a window of 361 x 361 only just fit.
    Image<uint8_t> image(370, 370);
    reference::for_each_pixel(image, [&](int x, int y) { image(x, y) = (x + y) % 2 * 255; });
    for (const int radius : {180, 183}) {
        CHECK(largest_difference(on_host(local_statistics(image.to(device()), radius).variance),
                                 reference::local_statistics(image, radius).variance, 1) <= 1e-6);
    }
}

TEST_CASE("a box blur of bytes is exact at each small radius, and across a GPU's strips", "[blur]") {
    Image<uint8_t> image = noise<uint8_t>(4300, 40, 3, 6);
    fill(image.region({0, 0, 100, 40}), 255);
    for (const int radius : {1, 2, 3, 4, 5, 6, 7, 8, 50, 679, 680}) {
        CAPTURE(radius);
        CHECK(largest_difference(on_host(box_blur(image.to(device()), radius)),
                                 reference::box_blur(image, radius)) == 0);
    }
}

TEST_CASE("bands of rows leave no seams", "[blur]") {
    const Image<uint8_t> image = noise<uint8_t>(3000, 400, 2, 1), map = noise<uint8_t>(3000, 400, 1, 2);
    const Image<uint8_t> placed = image.to(device()), placed_map = map.to(device());
    CHECK(largest_difference(on_host(box_blur(placed, 9, Alpha::last)),
                             reference::box_blur(image, 9, Alpha::last)) == 0);
    CHECK(largest_difference(on_host(depth_of_field(placed, placed_map, 0.25F, 12.5F)),
                             reference::depth_of_field(image, map, 0.25F, 12.5F)) <= 0.501);
    CHECK(largest_difference(on_host(local_statistics(placed, 4).variance),
                             reference::local_statistics(image, 4).variance, 1) <= 1e-6);
    CHECK(largest_difference(on_host(guided_filter(placed, placed_map, 3, 0.01F)),
                             reference::guided_filter(image, map, 3, 0.01F)) <= 0.503);
    if (device().info().is_gpu) {
        const Image<uint8_t> huge = noise<uint8_t>(8192, 4200, 4, 3), placed_huge = huge.to(device());
        for (const Alpha alpha : {Alpha::none, Alpha::last}) {
            CHECK(largest_difference(on_host(box_blur(placed_huge, 9, alpha)), box_blur(huge, 9, alpha)) ==
                  0);
        }
    }
}

TEST_CASE("the host's box blur is the same for any number of threads", "[blur]") {
    const Image<uint8_t> image = noise<uint8_t>(700, 331, 3, 1);
    for (const int radius : {3, 100}) {
        const Image<uint8_t> expected = reference::box_blur(image, radius);
        for (const int threads : {1, 7, 0}) {
            set_host_threads(threads);
            CHECK(largest_difference(box_blur(image, radius), expected) == 0);
        }
    }
}

TEST_CASE("filters refuse bad arguments by name", "[blur]") {
    Image<uint8_t> image(8, 6, 3, device());
    Image<float> map(8, 6, 1, device()), small(4, 6, 1, device()), floats(8, 6, 3, device());
    const auto invalid = [](const std::string& words, const auto& action) {
        check_error(ErrorCode::invalid_argument, words, action);
    };
    invalid("box_blur: the radius is -1", [&] { box_blur(image, -1); });
    invalid("2 or 4 channels, not 3", [&] { box_blur(image, 1, Alpha::last); });
    invalid("1 to 4 channels", [&] { box_blur(Image<uint8_t>(2, 2, 5, device()), 1); });
    invalid("the focus is 1.5", [&] { depth_of_field(image, map, 1.5F, 2); });
    invalid("the focus is nan", [&] { depth_of_field(image, map, not_a_number, 2); });
    invalid("the largest radius is inf", [&] { depth_of_field(image, map, 0, infinity); });
    invalid("local_statistics: the radius is -2", [&] { local_statistics(image, -2); });
    invalid("epsilon is 0", [&] { guided_filter(image, map, 1, 0); });
    check_error(ErrorCode::shape_mismatch, "the radius map is 4x6x1", [&] { variable_blur(image, small); });
    check_error(ErrorCode::shape_mismatch, "the depth map is 8x6x3",
                [&] { depth_of_field(image, image, 0, 1); });
    check_error(ErrorCode::shape_mismatch, "the guide is 8x6x3", [&] { guided_filter(map, image, 1, 1); });
    check_error(ErrorCode::overlap, "box_blur", [&] { box_blur(image, 1, image); });
    check_error(ErrorCode::overlap, "local_statistics", [&] { local_statistics(image, 1, floats, floats); });
    check_error(ErrorCode::overlap, "guided_filter",
                [&] { guided_filter(map.to(device()), map, 1, 1, map); });
    if (device() != Device()) {
        check_error(ErrorCode::device_mismatch, "the radius map",
                    [&] { variable_blur(image, on_host(map)); });
    }
}

TEST_CASE("16-bit windows on both sides of 31 bits are exact", "[blur]") {
    // 181 x 181 nearly white samples only just fit.
    Image<uint16_t> image = reference::noise<uint16_t>(200, 190, 1, 1);
    std::for_each(image.data(), image.data() + image.width() * image.height(),
                  [](uint16_t& sample) { sample |= 0xfffe; });
    for (const int radius : {90, 91}) {
        CHECK(largest_difference(box_blur(image.to(device()), radius).to(Device()),
                                 reference::box_blur(image, radius, Alpha::none)) == 0);
    }
}
