#include "checks.h"
#include "looks/methods/colour_model.h"
#include "looks/methods/fits.h"

namespace bromide::detail {

namespace {

[[noreturn]] void refuse(const std::string& cause) {
    fail(ErrorCode::shape_mismatch, "fit", "the method 'local' needs two versions of one picture, but ",
         cause, ". Use 'light' for the same place, or 'natural' for unlike scenes");
}

/// The weighted sums from which a straight line through each channel's pairs follows.
struct Sums {
    Triple x{}, change{}, xx{}, x_change{};  ///< The fourth lane of `x` holds the weight.

    friend Sums operator*(const Sums& a, float factor) {
        return {a.x * factor, a.change * factor, a.xx * factor, a.x_change * factor};
    }
    friend Sums operator+(const Sums& a, const Sums& b) {
        return {a.x + b.x, a.change + b.change, a.xx + b.xx, a.x_change + b.x_change};
    }
    friend Sums operator+(const Sums& a, float term) {
        return {a.x + term, a.change + term, a.xx + term, a.x_change + term};
    }
};

/// At each place the reference is source + slope x source + offset.
struct Drift {
    Plane<Triple> slopes, offsets;

    Triple operator()(Triple colour, std::size_t i) const { return colour + slopes[i] * colour + offsets[i]; }
};

/// Fits what `drift` still misses, over a neighbourhood of `sigma` pixels, and adds that to it. Where little
/// is trusted it therefore stays as the wider neighbourhoods left it.
void improve(Drift& drift, const Plane<Triple>& source, const Overlay& overlay, const Plane<float>& trust,
             float sigma, float most_slope) {
    const auto sums_at = [&](std::size_t i) {
        const Triple x = source[i], change = overlay.reference[i] - drift(x, i);
        return Sums{x + Triple{0, 0, 0, 1}, change, x * x, x * change} * trust[i];
    };
    const Plane<Sums> sums = blurred(plane_like(source, sums_at), sigma);
    const Plane<float> measured = blurred(overlay.weights, sigma);
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const float weight = sums[i].x[3] + 1e-12F;
        const Sums mean = sums[i] * (1 / weight);
        const float confidence = weight / (weight + 0.02F * measured[i] + 1e-5F);
        // Where the colours hardly vary, a slope would only follow the drift, and be far out for a new
        // object.
        const Triple variance = clamped_to(mean.xx - mean.x * mean.x, 0, HUGE_VALF) + squared(0.15F);
        const Triple found = confidence * (mean.x_change - mean.x * mean.change) / variance;
        const Triple slope = clamped_to(drift.slopes[i] + found, -0.8F, most_slope);
        drift.offsets[i] += (confidence * mean.change - (slope - drift.slopes[i]) * mean.x);
        drift.slopes[i] = slope;
    }
}

struct Attempt {
    Drift drift;
    float miss;  ///< Typical of the pixels that did not change.
};

/// Works from wide neighbourhoods to narrow ones, and trusts fewer pixels as the drift explains more.
Attempt follow_drift(const Plane<Triple>& source, const Overlay& overlay, const Agreement& agreement,
                     float most_slope) {
    Drift drift{{source.width, source.height}, {source.width, source.height}};
    Plane<float> squared_misses(source.width, source.height);
    const auto measure_misses = [&] {
        std::vector<WeightedValue> misses;
        for (std::size_t i = 0; i < source.size(); ++i) {
            const Triple miss = overlay.reference[i] - drift(source[i], i);
            squared_misses[i] = inner(miss, miss) / 3;
            if (i % 5 == 0 || source.size() < 2000) {
                misses.push_back({squared_misses[i], overlay.weights[i] * (agreement.map[i] + 0.01F)});
            }
        }
        return std::sqrt(weighted_quantile(std::move(misses), 0.6F));
    };

    const float unit = static_cast<float>(std::max(source.width, source.height)) / overlay_side;
    for (const auto& [sigma, least_limit] :
         {std::pair(64.0F, 0.2F), {24, 0.14F}, {12, 0.1F}, {7, 0.07F}, {4, 0.05F}, {3, 0.035F}}) {
        const float limit = least_limit + 3 * measure_misses();
        Plane<float> trust(source.width, source.height);
        for (int y = 0; y < source.height; ++y) {
            for (int x = 0; x < source.width; ++x) {
                // A new object's soft edge is only partly new, so its neighbours' misses count against it.
                const float miss =
                    std::max({squared_misses(x, y), squared_misses.nearest(x - 1, y) / 2,
                              squared_misses.nearest(x + 1, y) / 2, squared_misses.nearest(x, y - 1) / 2,
                              squared_misses.nearest(x, y + 1) / 2});
                trust(x, y) = overlay.weights(x, y) * (agreement.map(x, y) + 0.02F) * trust_in(miss, limit);
            }
        }
        improve(drift, source, overlay, trust, std::max(sigma * unit, 1.0F), most_slope);
    }
    const float miss = measure_misses();
    return {std::move(drift), miss};
}

}  // namespace

LocalFit fit_local(const SmallPicture& source, const SmallPicture& reference, const FitOptions& options) {
    if (!source.has_layout() || !reference.has_layout()) {
        refuse("several pictures were pooled");
    }
    if (!have_one_shape(source, reference)) {
        refuse("the two do not line up: they differ in shape");
    }
    const Overlay overlay(source, reference, overlay_side);
    const Agreement agreement(overlay);
    // Inside a mask nearly everything may be new.
    if (agreement.can_tell() && (agreement.share < 0.25F || agreement.is_shifted) &&
        source.coverage() > 0.9F) {
        refuse("the two do not line up");
    }

    const float most_gain = options.max_slope.value_or(HUGE_VALF) * source.white / reference.white;
    const float most_slope = std::clamp(most_gain - 1, -0.8F, 4.0F);
    LocalFit fit;
    Attempt best = follow_drift(overlay.source, overlay, agreement, most_slope);
    // Straight lines cannot follow a strong curve, or a change of saturation.
    if (!options.max_slope && best.miss > 0.002F) {
        Overlay undrifted = overlay;
        for (int round = 0; round < 2; ++round) {
            const std::vector<ColourPair> pairs = pairs_in(undrifted, agreement, 4000);
            ColourModel model({}, top_of(pairs));
            model.fit_robustly(pairs, 1e-3F, reference.clipped_from);
            const auto modelled =
                plane_like(overlay.source, [&](std::size_t i) { return model(overlay.source[i]); });
            Attempt next = follow_drift(modelled, overlay, agreement, most_slope);
            if (!(next.miss < (round == 0 ? 0.85F : 1) * best.miss)) {
                break;
            }
            best = std::move(next);
            fit.first = model;
            // The model took some of the drift for a change of colours. Without the drift it can do better.
            undrifted.reference = plane_like(modelled, [&](std::size_t i) {
                return (overlay.reference[i] - best.drift.offsets[i]) / (1 + best.drift.slopes[i]);
            });
        }
    }

    // A table leaves its results in the reference's units, but without one the field must convert them.
    const float scale = fit.first ? 1 : reference.white / source.white;
    fit.field = {overlay.source.width, overlay.source.height, {}, {}};
    for (std::size_t i = 0; i < overlay.source.size(); ++i) {
        fit.field.gains.push_back(as_colour((best.drift.slopes[i] + 1) * scale));
        fit.field.offsets.push_back(as_colour(best.drift.offsets[i] * reference.white));
    }
    return fit;
}

}  // namespace bromide::detail
