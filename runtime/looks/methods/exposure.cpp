#include "looks/methods/exposure.h"

namespace bromide::detail {

namespace {

constexpr float middle_grey = -1.7F;  ///< As a logarithm of light.
constexpr float darkest_value = 0.012F;

/// A pair as logarithms of light.
struct Ratio {
    Triple change;
    Triple level;      ///< Halfway between the two, less a middle grey.
    Triple precision;  ///< The change in value for a change in the logarithm, or 0 for a clipped channel.
    float weight;
};

std::vector<Ratio> ratios_of(const std::vector<ColourPair>& pairs, float clipped_from) {
    const auto log_light = [](float value) { return std::log(light_of(std::max(value, darkest_value))); };
    std::vector<Ratio> ratios;
    for (const auto& [from, to, weight] : pairs) {
        const Triple before = each_of(from, log_light), after = each_of(to, log_light);
        Triple precision{};
        for (int c = 0; c < 3; ++c) {
            if (std::min(from[c], to[c]) > darkest_value && std::max(from[c], to[c]) < clipped_from) {
                precision[c] = std::min(std::sqrt(from[c] * to[c]), 0.6F) / 2.2F;
            }
        }
        ratios.push_back({after - before, (before + after) / 2 - all_three(middle_grey), precision, weight});
    }
    return ratios;
}

Triple median_change(const std::vector<Ratio>& ratios) {
    Triple median{};
    for (int c = 0; c < 3; ++c) {
        std::vector<WeightedValue> changes;
        for (const Ratio& ratio : ratios) {
            if (ratio.precision[c] > 0) {
                changes.push_back({ratio.change[c], ratio.weight * ratio.precision[c]});
            }
        }
        median[c] = weighted_quantile(std::move(changes), 0.5F);
    }
    return median;
}

}  // namespace

float Exposure::operator()(float value, int channel) const {
    // Below black there is no logarithm, and near it a power would have no finite slope.
    const float light = light_of(value), log_light = std::log(std::max(light, 1e-3F));
    const double slope = std::clamp(tilt, -1.0, 1.0);
    const double change = (shifts[channel] + slope * (log_light - middle_grey)) / (1 - slope / 2);
    return value_of(light * std::exp(static_cast<float>(std::clamp(change, -20.0, 20.0))));
}

Triple Exposure::operator()(Triple colour) const {
    return Triple{(*this)(colour[0], 0), (*this)(colour[1], 1), (*this)(colour[2], 2), 0};
}

Exposure Exposure::operator*(double factor) const {
    return {{shifts[0] * factor, shifts[1] * factor, shifts[2] * factor}, tilt * factor};
}

Exposure Exposure::operator+(const Exposure& other) const {
    return {{shifts[0] + other.shifts[0], shifts[1] + other.shifts[1], shifts[2] + other.shifts[2]},
            tilt + other.tilt};
}

double Exposure::size() const {
    return std::max({std::abs(shifts[0]), std::abs(shifts[1]), std::abs(shifts[2])});
}

Exposure fit_exposure(const std::vector<ColourPair>& pairs, float clipped_from, bool with_contrast) {
    const std::vector<Ratio> ratios = ratios_of(pairs, clipped_from);
    Triple shift = median_change(ratios);
    float tilt = 0;
    std::vector<WeightedValue> misses(ratios.size());
    for (int round = 0; round < 4; ++round) {
        for (std::size_t i = 0; i < ratios.size(); ++i) {
            const Ratio& ratio = ratios[i];
            const Triple miss = (ratio.change - shift - tilt * ratio.level) * ratio.precision;
            misses[i] = {inner(miss, miss), largest_of(ratio.precision) > 0 ? ratio.weight : 0};
        }
        const float limit = 4 * std::sqrt(weighted_quantile(misses, 0.4F)) + 0.004F;

        Triple total = all_three(1e-12F), level{}, change{}, levels_squared{}, product{};
        for (std::size_t i = 0; i < ratios.size(); ++i) {
            const Ratio& ratio = ratios[i];
            const Triple weight =
                ratio.precision * ratio.precision * (ratio.weight * trust_in(misses[i].value, limit));
            total += weight;
            level += weight * ratio.level;
            change += weight * ratio.change;
            levels_squared += weight * ratio.level * ratio.level;
            product += weight * ratio.level * ratio.change;
        }
        const Triple ones = all_three(1), mean_level = level / (total + Triple{0, 0, 0, 1});
        if (with_contrast) {
            const float spread = inner(levels_squared - level * mean_level + 0.01F * total, ones);
            // A view of one brightness, such as a road, says nothing of the contrast that a white car needs.
            const float sureness = smooth_step(0.05F, 0.4F, spread / inner(total, ones));
            tilt = sureness * std::clamp(inner(product - change * mean_level, ones) / spread, -0.5F, 0.5F);
        }
        shift = change / (total + Triple{0, 0, 0, 1}) - tilt * mean_level;
    }
    return {{shift[0], shift[1], shift[2]}, tilt};
}

}  // namespace bromide::detail
