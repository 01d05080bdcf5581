#include "core/harness.h"

#include <HalideRuntime.h>

#include <cstdlib>
#include <iostream>
#include <map>

// The names that cmake/isolate.cmake gives them.
extern "C" {
decltype(halide_default_can_use_target_features) bromide_halide_default_can_use_target_features;
decltype(halide_set_custom_can_use_target_features) bromide_halide_set_custom_can_use_target_features;
}

namespace bromide::test {

namespace {

halide_target_feature_t hidden_feature = halide_target_feature_avx512;

int can_use_unless_hidden(int count, const uint64_t* features) {
    const bool needs_hidden = (features[hidden_feature / 64] >> (hidden_feature % 64) & 1) != 0;
    return needs_hidden ? 0 : bromide_halide_default_can_use_target_features(count, features);
}

Device open_test_device() {
    const char* variable = std::getenv("BROMIDE_TEST_DEVICE");
    const std::string name = variable != nullptr ? variable : "host";
    if (name == "host/avx2" || name == "host/baseline") {
        hidden_feature = name == "host/avx2" ? halide_target_feature_avx512 : halide_target_feature_avx2;
        bromide_halide_set_custom_can_use_target_features(can_use_unless_hidden);
        return {};
    }
    try {
        const Device opened = Device::open(name);
        std::cout << "testing on " << opened.info().id() << ": " << opened.name() << '\n';
        return opened;
    } catch (const Error& error) {
        if (error.code() != ErrorCode::unavailable) {
            throw;
        }
        std::cout << "skipped: " << error.what() << '\n';
        std::exit(77);
    }
}

std::map<std::string_view, const VariantCheck*>& variant_checks() {
    static std::map<std::string_view, const VariantCheck*> checks;
    return checks;
}

// Before any test, so that a skip is never mixed with results and no pipeline has yet chosen its instruction
// set.
const Device& opened_at_start = device();

}  // namespace

const Device& device() {
    static const Device opened = open_test_device();
    return opened;
}

std::ostream& operator<<(std::ostream& stream, const Trial& trial) {
    return stream << trial.width << "x" << trial.height << "x" << trial.channels << ", input at ("
                  << trial.input.left << ", " << trial.input.top << "), output at (" << trial.output.left
                  << ", " << trial.output.top << "), seed " << trial.seed;
}

std::vector<Trial> trials(int channels) {
    std::vector<std::pair<int, int>> sizes{{1, 1},     {1, 67},     {67, 1},    {2, 3},
                                           {13, 7},    {251, 127},  {509, 331}, {70001, 1},
                                           {3, 65537}, {1, 270001}, {4099, 19}};
    for (int tile : {8, 16, 32, 48, 64, 96, 128}) {
        for (int step : {-1, 0, 1}) {
            sizes.emplace_back(tile + step, tile + step);
        }
    }
    for (int tile : {256, 768, 1024, 2048, 2880}) {
        for (int step : {-1, 0, 1}) {
            sizes.emplace_back(tile + step, 9 + step);
        }
    }
    reference::Random random(channels);
    for (int i = 0; i < 8; ++i) {
        sizes.emplace_back(random.between(1, 700), random.between(1, 150));
    }

    std::vector<Trial> all;
    const auto margins = [&] {
        return Margins{random.between(1, 9), random.between(0, 2), random.between(0, 9),
                       random.between(0, 2)};
    };
    for (const auto& [width, height] : sizes) {
        all.push_back({width, height, channels, {}, {}, random.next()});
        if (height < 100000) {
            all.push_back({width, height, channels, margins(), margins(), random.next()});
        }
    }
    return all;
}

VariantCheck::VariantCheck(std::string_view op, Function check, int least_channels)
    : check(std::move(check)), least_channels(least_channels) {
    variant_checks()[op] = this;
}

const VariantCheck* find_variant_check(std::string_view op) {
    const auto found = variant_checks().find(op);
    return found != variant_checks().end() ? found->second : nullptr;
}

}  // namespace bromide::test
