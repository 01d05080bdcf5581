#include <bromide/bromide.h>

#include "support/catch.h"
#include "support/errors.h"
#include "support/images.h"

using namespace bromide;
using namespace bromide::test;

TEST_CASE("an image moves, and to() copies") {
    Image<float> first(3, 2, 2);
    first(2, 1, 1) = 5;
    const Image<float> twin = first.to(Device());
    Image<float> second = std::move(first);
    second(2, 1, 1) = 6;
    CHECK(first.empty());  // NOLINT(bugprone-use-after-move)
    CHECK(twin(2, 1, 1) == 5);
    CHECK(second.data()[11] == 6);
}

TEST_CASE("a view borrows padded rows") {
    uint8_t pixels[] = {1, 2, 99, 3, 4, 99};
    const View<uint8_t> mine(pixels, 2, 2, 1, 3);
    CHECK(samples_of(mine) == std::vector<uint8_t>{1, 2, 3, 4});
    fill(mine.region({1, 0, 1, 2}), 0);
    CHECK(std::vector<uint8_t>(pixels, pixels + 6) == std::vector<uint8_t>{1, 0, 99, 3, 0, 99});
}

TEST_CASE("bad shapes are refused by name") {
    uint8_t pixel = 0;
    Image<uint8_t> image(4, 3);
    check_error(ErrorCode::invalid_argument, "-1x2x1", [] { Image<float>(-1, 2); });
    check_error(ErrorCode::invalid_argument, "1x2x0", [] { Image<float>(1, 2, 0); });
    check_error(ErrorCode::too_large, "2^31", [] { Image<float>(1 << 30, 1, 4); });
    check_error(ErrorCode::invalid_argument, "stride of 5", [&] { View<uint8_t>(&pixel, 2, 2, 3, 5); });
    check_error(ErrorCode::invalid_argument, "null", [] { View<uint8_t>(nullptr, 1, 1); });
    check_error(ErrorCode::invalid_argument, "2x1 at (3, 0)", [&] { image.region({3, 0, 2, 1}); });
    check_error(ErrorCode::invalid_argument, "(4, 0, 0) is outside", [&] { image(4, 0); });
    check_error(ErrorCode::shape_mismatch, "is 3x4x1", [&] { copy(image, Image<uint8_t>(3, 4)); });
}

TEST_CASE("a named backend is used or refused, with the reason") {
    for (const BackendSurvey& survey : survey_backends()) {
        if (survey.devices.empty()) {
            CHECK(!survey.why_absent.empty());
            check_error(ErrorCode::unavailable, survey.why_absent,
                        [&] { Device::open(to_string(survey.backend)); });
        } else {
            CHECK(Device::open(to_string(survey.backend)).backend() == survey.backend);
        }
    }
    check_error(ErrorCode::unavailable, "opencl:99", [] { Device::open("opencl:99"); });
    for (const char* name : {"metal", "", "cuda:", "cuda:-1", "host:0"}) {
        check_error(ErrorCode::invalid_argument, "auto, host, cuda, opencl", [&] { Device::open(name); });
    }
}

TEST_CASE("auto takes a real GPU, else the host") {
    const Device chosen = Device::open("auto");
    CHECK((chosen.info().is_gpu || chosen == Device()));
}

TEST_CASE("results do not depend on the number of host threads") {
    Image<uint8_t> image(2000, 1500);
    fill(image, 9);
    for (int threads : {1, 7, 0}) {
        set_host_threads(threads);
        CHECK(host_threads() == (threads > 0 ? threads : Device().info().compute_units));
        CHECK(histogram(image.to(Device())).count(9) == 2000 * 1500);
    }
}

TEST_CASE("counts pass 32 bits") {
    // Untouched, its pages all map to one page of zeros.
    const Image<uint8_t> black(65537, 65537);
    CHECK(histogram(black).count(0) == 4'295'098'369U);
}
