#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "looks/triple.h"

// Small sums that the fits share.

namespace bromide::detail {

inline Triple all_three(float value) {
    return Triple{value, value, value, 0};
}

inline Colour as_colour(Triple triple) {
    return {triple[0], triple[1], triple[2]};
}

template <class Function>
Triple each_of(Triple triple, const Function& function) {
    return Triple{function(triple[0]), function(triple[1]), function(triple[2]), 0};
}

inline Triple clamped_to(Triple triple, float least, float most) {
    const Triple low = all_three(least), high = all_three(most);
    triple = triple > low ? triple : low;
    return triple < high ? triple : high;
}

inline float inner(Triple a, Triple b) {
    const Triple product = a * b;
    return product[0] + product[1] + product[2];
}

inline float largest_of(Triple triple) {
    return std::max({triple[0], triple[1], triple[2]});
}

inline float smallest_of(Triple triple) {
    return std::min({triple[0], triple[1], triple[2]});
}

inline float luma_in(Triple colour) {
    return luma_of(as_colour(colour));
}

inline float squared(float value) {
    return value * value;
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
inline float smooth_step(float from, float to, float value) {
    const float share = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return share * share * (3 - 2 * share);
}

/// Tukey's weight for a sample that a fit misses: 1 for no miss, and 0 from `limit` on.
inline float trust_in(float squared_miss, float limit) {
    return squared(std::max(1 - squared_miss / (limit * limit), 0.0F));
}

/// From sRGB to linear light. The straight part goes on below 0, and the curved part above 1.
inline float light_of(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

inline float value_of(float light) {
    return light <= 0.0031308F ? light * 12.92F : 1.055F * std::pow(light, 1 / 2.4F) - 0.055F;
}

struct WeightedValue {
    float value;
    float weight;
};

/// The value below which `share` of the weight lies, or 0 if there are no values.
inline float weighted_quantile(std::vector<WeightedValue> values, float share) {
    const auto weight_of = [](auto begin, auto end) {
        double sum = 0;
        std::for_each(begin, end, [&](const WeightedValue& each) { sum += each.weight; });
        return sum;
    };
    auto begin = values.begin(), end = values.end();
    double wanted = share * weight_of(begin, end);
    while (end - begin > 1) {
        const auto middle = begin + (end - begin) / 2;
        std::nth_element(begin, middle, end, [](const auto& a, const auto& b) { return a.value < b.value; });
        if (const double below = weight_of(begin, middle); below > wanted) {
            end = middle;
        } else {
            wanted -= below;
            begin = middle;
        }
    }
    return values.empty() ? 0 : begin->value;
}

}  // namespace bromide::detail
