#include <bromide/bromide.h>

#include <cmath>

#include "support/catch.h"
#include "support/errors.h"
#include "support/images.h"

using namespace bromide;
using namespace bromide::test;

namespace {

Histogram counts_of(const std::vector<uint8_t>& samples, int channels = 1) {
    return histogram(image_of(samples, Device(), 1, channels));
}

}  // namespace

TEST_CASE("before rounding, the curve runs through the reference's shares") {
    const TransferFunction curve = match(counts_of({0, 1, 2, 3}), counts_of({0, 255})).at(0);
    const double expected[] = {0, 0, 127.5, 255};
    for (int level = 0; level < 4; ++level) {
        CHECK(std::fabs(curve(level) - expected[level]) < 1e-4);
    }
}

TEST_CASE("every half rounds up, though curves hold floats") {
    Histogram source(SampleType::uint16, 1), reference(SampleType::uint16, 1);
    fill(source.counts(), 1);
    fill(reference.counts().region({20000, 0, 32768, 1}), 2);
    const TransferFunction curve = match(source, reference).at(0);
    int wrong = 0;
    for (int level = 1; level < 65536; ++level) {
        const int expected = 20000 + level / 2;
        wrong += std::floor(curve(level) + 0.5) == expected ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE("histograms add") {
    Histogram sum = counts_of({1, 1, 2}) + counts_of({2});
    CHECK(sum.count(1) == 2);
    CHECK(sum.count(2) == 2);
    for (int i = 0; i < 33; ++i) {
        sum += sum;
    }
    CHECK(sum.total() == uint64_t{4} << 33);
    CHECK(std::fabs(match(sum, sum).at(0)(2) - 2) < 1e-4);

    check_error(ErrorCode::shape_mismatch, "cannot add", [&] { sum += Histogram(SampleType::uint16, 1); });
    check_error(ErrorCode::shape_mismatch, "different ranges", [] {
        Histogram(4, {{0, 1}}) + Histogram(4, {{0, 2}});
    });
}

TEST_CASE("channel counts may differ") {
    const Histogram grey = counts_of({50}), grey_alpha = counts_of({50, 255}, 2);
    const Histogram rgb = counts_of({1, 2, 3}, 3), rgba = counts_of({4, 5, 6, 7}, 4);
    CHECK(std::round(match(rgb, grey).at(2)(3)) == 50);
    CHECK(std::round(match(rgb, grey_alpha).at(1)(2)) == 50);
    CHECK(std::round(match(rgb, rgba).at(2)(3)) == 6);
    CHECK(match(rgba, rgb).size() == 3);
    CHECK(match(rgba, rgba).size() == 4);
    CHECK(match(rgba.first_channels(3), rgba).size() == 3);
    CHECK(match(grey_alpha, grey).size() == 1);
    check_error(ErrorCode::shape_mismatch, "luma", [&] { match(grey, rgb); });
}

TEST_CASE("there is no match without samples") {
    const Histogram none(SampleType::uint8, 1);
    check_error(ErrorCode::invalid_argument, "source histogram has no samples",
                [&] { match(none, counts_of({1})); });
    check_error(ErrorCode::invalid_argument, "reference histogram has no samples",
                [&] { match(counts_of({1}), none); });
}
