#include "looks/unit_scale.h"

#include <algorithm>
#include <cmath>

#include "looks/ranks.h"

namespace bromide::detail {

namespace {

/// The range that 16-bit levels are stretched from.
Range filled_part(const Range& used) {
    constexpr float white = 65535;
    // Data of fewer bits gets its own white, and so the very fit that it would have at full range.
    const float top =
        used.max < 0.25F ? (std::exp2(std::ceil(std::log2(used.max * white + 1.5F))) - 1) / white : 1;
    const float span = std::max(used.max - used.min, 1 / white);
    return span < top / 16 ? Range{used.min - span / 4, used.max + span / 4} : Range{0, top};
}

float as_finite_float(double value) {
    return static_cast<float>(std::clamp(value, -3e38, 3e38));
}

}  // namespace

UnitScale::UnitScale(const Colours& colours) {
    if (colours.ranks.empty()) {
        if (colours.levels.sample_type() != SampleType::uint8) {
            const Range filled = filled_part(range_of(colours));
            to_unit.inputs = {filled.min, filled.max};
            usual_span = filled.max - filled.min;
        }
        return;
    }

    double low = HUGE_VAL, middle = 0, high = -HUGE_VAL;
    for (const Ranks& values : colours.ranks) {
        low = std::min<double>(low, quantile_of(values, 0.005));
        middle += quantile_of(values, 0.5) / static_cast<double>(colours.ranks.size());
        high = std::max<double>(high, quantile_of(values, 0.995));
    }
    usual_span = std::max({high - low, std::abs(high) * 1e-5, 1e-30});

    to_unit = {};
    const auto add = [&](double input, double output) {
        const float rising =
            to_unit.inputs.empty() ? -HUGE_VALF : std::nextafter(to_unit.inputs.back(), HUGE_VALF);
        to_unit.inputs.push_back(std::max(as_finite_float(input), rising));
        to_unit.outputs.push_back(static_cast<float>(output));
    };
    // The usual values take most of the scale: evenly up to about their median, and by their logarithm beyond
    // it. The rarest take the ends, with room for a brighter picture to which the look is later given.
    const Range whole = range_of(colours);
    const double bottom = std::min<double>(whole.min, low - usual_span / 16);
    const double top = std::max<double>(whole.max, low + usual_span * 17 / 16);
    const double knee = std::max(2 * (middle - low), usual_span / 1000);
    constexpr int steps = 32;
    add(bottom - usual_span, 0);
    add(bottom, 1.0 / 32);
    for (int step = 0; step <= steps; ++step) {
        add(low + knee * std::sinh(std::asinh(usual_span / knee) * step / steps),
            (2 + 27.0 * step / steps) / 32);
    }
    add(top, 31.0 / 32);
    add(top + 16 * (top - low), 1);
}

Colour UnitScale::operator()(const Colour& colour) const {
    const auto place = [&](int c) { return static_cast<float>(std::clamp(to_unit(colour[c]), 0.0, 1.0)); };
    return {place(0), place(1), place(2)};
}

}  // namespace bromide::detail
