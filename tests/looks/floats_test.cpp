// Floats of any range, and data that fills only a part of its type.

#include <map>

#include "looks/pictures.h"

using namespace bromide;
using namespace bromide::test;
using reference::largest_difference;

namespace {

template <class T, class U, class Change>
Image<T> changed(const Image<U>& image, const Change& change) {
    std::vector<T> samples;
    for (const U sample : samples_of(image)) {
        samples.push_back(static_cast<T>(change(sample)));
    }
    return image_of(samples, Device(), image.height(), image.channels());
}

std::vector<float> log_normal(int count, double spread, uint64_t seed) {
    reference::Random random(seed);
    std::vector<float> values(count);
    std::generate(values.begin(), values.end(), [&] {
        const double radius = std::sqrt(-2 * std::log(1 - random.sample<double>()));
        return std::exp(spread * radius * std::cos(6.2831853 * random.sample<double>()));
    });
    return values;
}

/// Each result must lie between the exact ones for ranks 0.1% lower and higher, and ties must stay ties.
void check_ranks(const std::vector<float>& source, std::vector<float> wanted) {
    const std::vector<float> results =
        samples_of(matched(image_of(source), image_of(wanted), Method::histogram));
    const bool is_itself = source == wanted;
    std::vector<float> sorted = source;
    std::sort(sorted.begin(), sorted.end());
    std::sort(wanted.begin(), wanted.end());
    const auto exact = [&](double share, auto round) {
        const auto count = static_cast<double>(wanted.size());
        return wanted[static_cast<std::size_t>(std::clamp(round(share * count - 1), 0.0, count - 1))];
    };
    int outside = 0, parted = 0;
    std::map<float, float> earlier;
    for (std::size_t i = 0; i < source.size(); ++i) {
        const auto at_or_below = std::upper_bound(sorted.begin(), sorted.end(), source[i]) - sorted.begin();
        const double share = static_cast<double>(at_or_below) / static_cast<double>(sorted.size());
        // As in scikit-image, the ranks of a tie in the reference rise to it from the value before.
        const float lower = exact(share - 0.001, [](double place) { return std::floor(place); });
        const auto tie = std::equal_range(wanted.begin(), wanted.end(), lower);
        const bool is_ramp = tie.second - tie.first > 1 && tie.first != wanted.begin() && !is_itself;
        const float least = is_ramp ? tie.first[-1] * (1 - 1e-4F) : lower;
        const float most = exact(share + 0.001, [](double place) { return std::ceil(place); });
        const float slack = 4e-6F * std::abs(most);
        outside += results[i] >= least - slack && results[i] <= most + slack ? 0 : 1;
        parted += earlier.emplace(source[i], results[i]).first->second == results[i] ? 0 : 1;
    }
    CHECK(outside == 0);
    CHECK(parted == 0);
}

double decibels(const Image<double>& a, const Image<double>& b) {
    const std::vector<double> first = samples_of(a), second = samples_of(b);
    double squares = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        squares += std::pow(first[i] - second[i], 2);
    }
    return -10 * std::log10(squares / static_cast<double>(first.size()) + 1e-20);
}

}  // namespace

TEST_CASE("floats beyond 0..1 matched to themselves are unchanged") {
    const Image<float> image = changed<float>(reference::scenery<float>(300, 200, 3, 1),
                                              [](float value) { return 8.02 * std::pow(value, 4) - 0.02; });
    for (const Method method : all_methods) {
        CAPTURE(method);
        CHECK(largest_difference(matched(image, image, method), image, 1) < 2e-3);
    }
}

TEST_CASE("floats are matched by rank, whatever their range") {
    std::vector<float> ramp(1000);
    std::generate(ramp.begin(), ramp.end(), [step = 0.0F]() mutable { return step++ / 999; });
    std::vector<float> with_sun = ramp;
    with_sun.push_back(65504);
    SECTION("one very bright pixel") {
        check_ranks(with_sun, ramp);
        check_ranks(ramp, with_sun);
    }
    SECTION("many octaves") {
        check_ranks(log_normal(200000, 3, 1), log_normal(150000, 1, 2));
        check_ranks(log_normal(200000, 12, 1), ramp);
    }
    SECTION("a narrow range far from zero") {
        std::vector<float> heights = log_normal(100000, 0.3, 1);
        std::transform(heights.begin(), heights.end(), heights.begin(),
                       [](float value) { return value - 3000; });
        check_ranks(heights, log_normal(100000, 1, 2));
    }
    SECTION("mostly dark, inside 0..1") {
        std::vector<float> dark = log_normal(100000, 3, 1);
        std::transform(dark.begin(), dark.end(), dark.begin(),
                       [](float value) { return std::min(value / 1e5F, 1.0F); });
        check_ranks(dark, ramp);
        check_ranks(ramp, dark);
    }
    SECTION("large ties") {
        std::vector<float> tied = log_normal(100000, 2, 1);
        std::fill_n(tied.begin(), 30000, 0);
        std::fill_n(tied.begin() + 30000, 20000, 1.2345F);
        check_ranks(tied, log_normal(100000, 1, 2));
        check_ranks(log_normal(100000, 1, 2), tied);
    }
    SECTION("nothing but ties") {
        std::vector<float> steps = log_normal(100000, 1, 1);
        std::transform(steps.begin(), steps.end(), steps.begin(),
                       [](float value) { return std::min(std::round(value * 9), 40.0F) / 7.3F; });
        check_ranks(steps, steps);
        check_ranks(steps, log_normal(100000, 1, 2));
    }
}

TEST_CASE("an HDR reference is not clipped") {
    const Image<float> source = reference::scenery<float>(300, 200, 3, 1);
    const Image<float> bright = changed<float>(source, [](float value) { return 12 * value; });
    for (const Method method : all_methods) {
        CAPTURE(method);
        CHECK(largest_difference(matched(source, bright, method), bright) <
              (method == Method::distribution ? 0.6 : 0.02));
    }
}

TEST_CASE("NaN and infinities are left out and left alone") {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const Image<float> wanted =
        changed<float>(reference::scenery<float>(90, 60, 3, 2), [](float value) { return 3 * value; });
    Image<float> source = reference::scenery<float>(90, 60, 3, 1);
    source(0, 0, 0) = std::nanf("");
    source(1, 0, 1) = infinity;
    source(2, 0, 2) = -infinity;
    for (const Method method : all_methods) {
        CAPTURE(method);
        CHECK(measure(source, method).count() == 90 * 60 - 3);
        const Image<float> result = matched(source, wanted, method);
        CHECK(std::isnan(result(0, 0, 0)));
        CHECK(result(1, 0, 1) == infinity);
        CHECK(result(2, 0, 2) == -infinity);
        const std::vector<float> samples = samples_of(result);
        CHECK(std::count_if(samples.begin(), samples.end(),
                            [](float value) { return !std::isfinite(value); }) == 3);
    }
}

TEST_CASE("12 bits in 16 are matched as well as at full range") {
    const auto at_depth = [](uint64_t seed, double gamma, double white) {
        return changed<uint16_t>(reference::scenery<float>(300, 200, 3, seed), [=](float value) {
            return std::round(std::round(std::pow(value, gamma) * 4095) / 4095 * white);
        });
    };
    for (const Method method : all_methods) {
        CAPTURE(method);
        const auto result = [&](double white) {
            return changed<double>(matched(at_depth(1, 1, white), at_depth(2, 1.7, white), method),
                                   [=](uint16_t level) { return std::min(level / white, 1.0); });
        };
        CHECK(decibels(result(4095), result(65535)) > 50);
    }
}

TEST_CASE("pooled HDR pictures are matched as one") {
    const std::vector<float> first = log_normal(50000, 2, 1), second = log_normal(70000, 0.5, 2);
    std::vector<float> both = first;
    both.insert(both.end(), second.begin(), second.end());
    Colours pooled = measure(image_of(first));
    pooled += measure(image_of(second));
    const Image<float> source = reference::noise<float>(500, 1, 1, 3);
    CHECK(largest_difference(apply_look(source, fit(measure(source), pooled)),
                             matched(source, image_of(both), Method::histogram), 1e-3) < 0.01);
}

TEST_CASE("a PointCurve joins its points, steps at a tie and goes on beyond its ends") {
    const PointCurve curve{{0, 1, 1, 4}, {0, 2, 5, 8}};
    CHECK(std::vector{curve(-1), curve(0.5), curve(1), curve(2), curve(5)} ==
          std::vector<double>{-2, 1, 5, 6, 10});
    Look look;
    look.input_curves.assign(3, {{1, 0}, {0, 1}});
    check_error(ErrorCode::invalid_argument, "below the one before", [&] { validate(look); });
}
