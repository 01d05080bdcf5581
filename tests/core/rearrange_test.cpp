#include <array>
#include <numeric>

#include "core/harness.h"
#include "reference/primitives.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;

namespace {

const VariantCheck add_check("add", [](const detail::VariantKey& key, const Trial& trial) {
    with_type<uint8_t, uint16_t, uint32_t, uint64_t, float, double>(key.input, [&](auto zero) {
        using T = decltype(zero);
        const Image<T> a = trial.noise<T>(), b = trial.noise<T>(1), expected = reference::add(a, b);
        Placed<T> first(a, trial.input), second(b, {trial.input.right, trial.input.bottom});
        Placed<T> out(trial.width, trial.height, trial.channels, trial.output);
        add(first.view(), second.view(), out.view());
        CHECK(largest_difference(out.result(), expected) == 0);
        add(first.view(), second.view(), second.view());
        CHECK(largest_difference(second.result(), expected) == 0);
    });
});

const VariantCheck transpose_check("transpose", [](const detail::VariantKey& key, Trial trial) {
    // An odd count of five or more has no tiled variant, and cannot move as wider parts.
    trial.channels = key.mode == "gather" ? 3 + 2 * trial.channels : trial.channels;
    with_type<uint8_t, uint16_t, uint32_t, uint64_t>(key.input, [&](auto zero) {
        using T = decltype(zero);
        const Image<T> image = trial.noise<T>();
        Placed<T> out(trial.height, trial.width, trial.channels, trial.output);
        transpose(Placed<T>(image, trial.input).view(), out.view());
        CHECK(largest_difference(out.result(), reference::transpose(image)) == 0);
    });
});

}  // namespace

TEST_CASE("small samples saturate, and wide integers wrap") {
    const auto doubled = [](const auto& image) { return samples_of(add(image, image)); };
    CHECK(doubled(image_of<uint8_t>({100, 200}, device())) == std::vector<uint8_t>{200, 255});
    CHECK(doubled(image_of<uint16_t>({40000}, device())) == std::vector<uint16_t>{65535});
    CHECK(doubled(image_of<int32_t>({-3, INT32_MAX}, device())) == std::vector<int32_t>{-6, -2});
    CHECK(doubled(image_of<int64_t>({-3, INT64_MAX}, device())) == std::vector<int64_t>{-6, -2});
}

TEST_CASE("a chain of adds never leaves the device") {
    const Image<float> a = image_of<float>({1, 2}, device()), b = image_of<float>({10, 20}, device());
    const Image<float> e = image_of<float>({100, 200}, device()), g = image_of<float>({1000, 2000}, device());
    const DeviceCounters before = device().counters();
    const Image<float> c = add(a, b), d = add(e, c), f = add(g, d);
    CHECK(c.device() == device());
    CHECK(d.device() == device());
    CHECK(samples_of(f) == std::vector<float>{1111, 2222});
    CHECK(device().counters().uploads == before.uploads);
    CHECK(device().counters().downloads - before.downloads == (device() == Device() ? 0U : 1U));
}

TEST_CASE("each op in a long queue sees all of the result before it") {
    // On a GPU the kernels must take longer than their launches, or none would wait in the queue.
    const int side = device().info().is_gpu ? 2048 : 64;
    constexpr int rounds = 30;
    const auto axis_of = [](int round) { return round % 2 == 0 ? Axis::x : Axis::y; };
    Image<uint32_t> expected = reference::noise<uint32_t>(side, side, 1, 1), image = expected.to(device());
    Image<uint32_t> turned(side, side, 1, device()), sums(side, side, 1, device());
    for (int round = 0; round < rounds; ++round) {
        transpose(image, turned);
        scan(turned, sums, axis_of(round));
        add(image, sums, image);
    }
    for (int round = 0; round < rounds; ++round) {
        expected = reference::add(
            expected, reference::scan(reference::transpose(expected), axis_of(round), Scan::inclusive));
    }
    CHECK(reference::largest_difference(image.to(Device()), expected) == 0);
}

TEST_CASE("pixels written through a pointer are what the next op sees") {
    Image<int32_t> mine(8, 1), placed(8, 1, 1, device());
    for (int32_t first : {1, 101}) {
        std::iota(mine.data(), mine.data() + 8, first);
        copy(mine, placed);
        const std::vector<int32_t> sums = samples_of(add(placed, placed));
        for (int i = 0; i < 8; ++i) {
            CHECK(sums[i] == 2 * (first + i));
        }
    }
}

TEMPLATE_TEST_CASE("every pixel type transposes", "", uint8_t, uint16_t, float, double) {
    for (int channels = 1; channels <= 7; ++channels) {
        const Image<TestType> image = reference::noise<TestType>(131, 70, channels, 1);
        Placed<TestType> out(70, 131, channels, {3, 1, 2, 0});
        transpose(Placed<TestType>(image, {1, 1, 1, 1}).view(), out.view());
        CHECK(largest_difference(out.result(), reference::transpose(image)) == 0);
    }
}

TEST_CASE("structs and unaligned borrowed pixels transpose") {
    using Triple = std::array<uint8_t, 3>;
    CHECK(
        samples_of(transpose(image_of<Triple>({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {0, 1, 2}}, device(), 2))) ==
        std::vector<Triple>{{1, 2, 3}, {7, 8, 9}, {4, 5, 6}, {0, 1, 2}});

    const Image<uint8_t> bytes = reference::noise<uint8_t>(41 * 9 + 1, 1, 1, 2);
    const View<const uint8_t> rgba(bytes.data() + 1, 10, 9, 4, 41);
    CHECK(largest_difference(transpose(rgba), reference::transpose(Image<uint8_t>(rgba, Device()))) == 0);
}

TEST_CASE("add and transpose refuse bad arguments") {
    Image<float> square(4, 4, 1, device());
    check_error(ErrorCode::overlap, "transpose", [&] { transpose(square, square); });
    check_error(ErrorCode::shape_mismatch, "second input is 4x3x1", [&] {
        add(square, square.region({0, 0, 4, 3}));
    });
    check_error(ErrorCode::overlap, "add", [&] {
        add(square.region({0, 0, 2, 2}), square.region({2, 2, 2, 2}), square.region({1, 2, 2, 2}));
    });
    CHECK(transpose(Image<float>(0, 3, 1, device())).width() == 3);
}
