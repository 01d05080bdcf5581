#include "looks/pictures.h"

using namespace bromide;
using namespace bromide::test;

namespace {

double drift(int frame) {
    return 0.7 + 0.25 * std::sin(frame / 40.0);
}

/// The root mean square of the changes from frame to frame that the drift does not explain.
double flicker(const std::vector<double>& gains) {
    double sum = 0;
    for (int i = 1; i < static_cast<int>(gains.size()); ++i) {
        sum += std::pow(gains[i] - gains[i - 1] - (drift(i) - drift(i - 1)), 2);
    }
    return std::sqrt(sum / static_cast<double>(gains.size() - 1));
}

Look brightening(float amount) {
    return {std::vector<TransferFunction>(3, {{amount, 1 + amount}}), {}};
}

}  // namespace

TEST_CASE("flicker falls tenfold, and the drift stays") {
    const Method method = GENERATE(Method::histogram, Method::linear);
    const auto scene = reference::scenery<uint8_t>(400, 30, 3, 1);
    reference::Random random(3);
    std::vector<Image<uint8_t>> frames;
    std::vector<Colours> colours;
    std::vector<double> before, after;
    for (int i = 0; i < 60; ++i) {
        before.push_back(drift(i) + 0.1 * (random.sample<double>() - 0.5));
        frames.push_back(
            drawn(400, 30, 3, [&](int x, int y, int c) { return scene(x, y, c) * before.back(); }));
        colours.push_back(measure(frames.back(), method));
    }
    for (int i = 0; i < 60; ++i) {
        after.push_back(mean_of(apply_look(frames[i], deflicker(colours, i, 15))) / mean_of(scene));
        CHECK(std::abs(after.back() - drift(i)) < 0.025);
    }
    CHECK(flicker(after) < flicker(before) / 10);
}

TEST_CASE("neither a mask nor a black frame disturbs steady frames") {
    const Image<uint8_t> ramp = full_ramp(3), black(256, 1, 3);
    const Image<uint8_t> middle = drawn(256, 1, 1, [](int x, int, int) { return x / 64 == 1; });
    std::vector<Colours> frames(5, measure(ramp, Method::histogram, {middle.view(), {}}));
    frames[2] = measure(black);
    CHECK(samples_of(apply_look(ramp, deflicker(frames, 1, 3))) == samples_of(ramp));
    CHECK(samples_of(apply_look(black, deflicker(frames, 2, 3))) == samples_of(black));
}

TEST_CASE("a steady change of look passes unchanged, at the ends and over a gap") {
    std::vector<std::optional<Look>> looks(9);
    for (int i = 0; i < 9; ++i) {
        looks[i] = brightening(0.02F * static_cast<float>(i));
    }
    looks[3].reset();
    looks[5] = Look{{}, sample_grid(brightening(0.1F), 17)};
    for (int i = 0; i < 9; ++i) {
        CHECK(std::abs(smooth_look(looks, i, 4)({0.5, 0.5, 0.5})[1] - (0.5 + 0.02 * i)) < 1e-5);
    }
}

TEST_CASE("a look that blinks is steadied") {
    std::vector<std::optional<Look>> looks(21);
    for (int i = 0; i < 21; ++i) {
        looks[i] = brightening(i % 2 == 0 ? 0 : 0.2F);
    }
    CHECK(std::abs(smooth_look(looks, 10, 5)({0.5, 0.5, 0.5})[0] - 0.6) < 0.002);
    CHECK(smooth_look(looks, 10, 0)({0.5, 0.5, 0.5})[0] == 0.5);
    check_error(ErrorCode::invalid_argument, "no frame 21", [&] { smooth_look(looks, 21, 5); });
}
