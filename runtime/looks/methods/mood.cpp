#include "looks/methods/mood.h"

namespace bromide::detail {

namespace {

constexpr int bins = 64;

int bin_of(const Appearance& sample) {
    return static_cast<int>(std::clamp(sample.tone, 0.0F, 0.999F) * bins);
}

auto quantiles_of_tone(const std::vector<Appearance>& samples, const std::vector<float>& weights) {
    std::vector<WeightedValue> values;
    float total = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        values.push_back({std::clamp(samples[i].tone, 0.0F, 1.0F), weights[i]});
        total += weights[i];
    }
    std::stable_sort(values.begin(), values.end(),
                     [](const auto& a, const auto& b) { return a.value < b.value; });
    std::array<float, Mood::tone_count> tones{};
    float below = 0;
    int next = 0;
    for (const auto& [value, weight] : values) {
        below += weight;
        for (;
             next < Mood::tone_count && (static_cast<float>(next) + 0.5F) * total <= below * Mood::tone_count;
             ++next) {
            tones[next] = value;
        }
    }
    return tones;
}

}  // namespace

Mood::Mood(const SmallPicture& picture) {
    std::vector<Appearance> samples;
    std::vector<float> weights;
    std::array<float, bins> counts{};
    std::array<Tint, bins> tints{};
    for (const std::size_t i : sampled(picture.weights, 12000)) {
        const Appearance& sample = samples.emplace_back(Appearance::of(picture.colours[i]));
        counts[bin_of(sample)] += weights.emplace_back(picture.weights[i]);
        tints[bin_of(sample)] += sample.tint * weights.back();
    }
    // A plain backdrop fills one bin, and would outvote the subject.
    for (std::size_t i = 0; i < samples.size(); ++i) {
        weights[i] *= std::pow(counts[bin_of(samples[i])], -0.35F);
    }
    tones = quantiles_of_tone(samples, weights);

    std::array<float, 3> totals{1e-9F, 1e-9F, 1e-9F};
    float total = 1e-9F;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const auto& [tint, tone] = samples[i];
        const float visible = weights[i] * (smooth_step(0.02F, 0.2F, tone) + 1e-3F), length = length_of(tint);
        total += visible;
        colourfulness += visible * length;
        variety += visible * length_of(tint - tints[bin_of(samples[i])] / counts[bin_of(samples[i])]);
        // Nearly grey things show the light's colour, and vivid things show their own.
        const float greyness = 1 / (1 + squared(length / 0.13F));
        const std::array<float, 3> shares = band_shares(tone);
        for (int band = 0; band < 3; ++band) {
            const float weight = visible * greyness * (shares[band] + 0.15F);
            casts[band] += weight * tint;
            totals[band] += weight;
        }
    }
    colourfulness /= total;
    variety /= total;
    for (int band = 0; band < 3; ++band) {
        casts[band] /= totals[band];
    }
}

std::array<float, 3> Mood::band_shares(float tone) const {
    const float middle = tones[tone_count / 2];
    const float shadow = smooth_step(middle, std::min(tones[1], middle - 0.2F), tone);
    const float highlight = smooth_step(middle, std::max(tones[tone_count - 2], middle + 0.2F), tone);
    return {shadow, 1 - shadow - highlight, highlight};
}

}  // namespace bromide::detail
