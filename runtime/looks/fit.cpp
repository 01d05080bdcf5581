#include <bromide/fit.h>

#include <algorithm>
#include <cmath>

#include "checks.h"
#include "looks/methods.h"
#include "looks/ranks.h"
#include "looks/slopes.h"
#include "looks/thumbnail.h"

namespace bromide {

using detail::fail;

namespace {

constexpr std::string_view op = "fit";

/// The curve that is nearest for these pixels, among those no steeper than `max_slope`.
void limit_slope(std::vector<float>& values, const uint64_t* counts, double max_slope) {
    const double step = max_slope / static_cast<double>(values.size() - 1);
    detail::limit_rises(values, counts, [step](std::size_t i) { return step * static_cast<double>(i); });
    for (float& value : values) {
        value = std::clamp(value, 0.0F, 1.0F);
    }
}

/// The source is in colour unless both are grey.
Look match_channels(const Colours& source, const Colours& reference, double max_slope) {
    Look look;
    if (!source.ranks.empty() || !reference.ranks.empty()) {
        for (int c = 0; c < source.levels.channels(); ++c) {
            look.input_curves.push_back(detail::matched_by_rank(detail::values_of(source, c),
                                                                detail::values_of(reference, c), max_slope));
        }
        look.input_curves.resize(3, PointCurve(look.input_curves[0]));
        return look;
    }
    look.curves = match(source.levels, reference.levels);
    for (int c = 0; c < static_cast<int>(look.curves.size()); ++c) {
        look.curves[c].source_max = look.curves[c].target_max = 1;
        if (std::isfinite(max_slope)) {
            limit_slope(look.curves[c].values, source.levels.counts().row(c), max_slope);
        }
    }
    look.curves.resize(3, TransferFunction(look.curves[0]));
    return look;
}

/// Holds both pictures' values, with room for a brighter picture to which the look is later given.
Range range_for(const Colours& source, const Colours& reference) {
    Range range{0, 1};
    for (const Colours* colours : {&source, &reference}) {
        const Range used = colours->ranks.empty() ? Range{0, 1} : detail::range_of(*colours);
        range = {std::min(range.min, 2 * std::max(used.min, -1e30F)),
                 std::max(range.max, used.max > 1.000001F ? 16 * std::min(used.max, 1e30F) : 1)};
    }
    return range;
}

Look fit_bands(const Colours& source, const Colours& reference, const FitOptions& options) {
    if (source.bands.size() != reference.bands.size() && !reference.is_grey()) {
        const auto count = [](const Colours& colours) {
            return colours.bands.empty() ? colours.levels.channels() : static_cast<int>(colours.bands.size());
        };
        fail(ErrorCode::shape_mismatch, op, "the source has ", count(source), " bands and the reference has ",
             count(reference), "; it must have as many, or be grey");
    }
    Look look;
    for (std::size_t band = 0; band < source.bands.size(); ++band) {
        const Colours& ours = source.bands[band];
        // A band that is all nodata has nothing to match.
        look.bands.push_back(
            ours.count() == 0 ? Look()
                              : fit(ours, reference.is_grey() ? reference : reference.bands[band], options));
    }
    return look;
}

}  // namespace

void detail::require_valid(std::string_view caller, const FitOptions& options) {
    if (const float max_slope = options.max_slope.value_or(1); !(max_slope >= 1)) {
        fail(ErrorCode::invalid_argument, caller, "max_slope is ", max_slope, ", and must be at least 1");
    }
}

Look detail::choose_and_fit(const Colours& source, const Colours& reference, const FitOptions& options,
                            bool must_be_global, MethodChoice& choice) {
    require_valid(op, options);
    return fit_from_thumbnails(source, reference, options, must_be_global, &choice);
}

Look fit(const Colours& source, const Colours& reference, const FitOptions& options) {
    if (!source.bands.empty() || !reference.bands.empty()) {
        return fit_bands(source, reference, options);
    }
    if (source.count() == 0 || reference.count() == 0) {
        fail(ErrorCode::invalid_argument, op, "no pixel of the ",
             source.count() == 0 ? "source" : "reference", " was measured");
    }
    if (source.method != reference.method) {
        fail(ErrorCode::invalid_argument, op,
             "the source and the reference were measured for different methods");
    }
    detail::require_valid(op, options);

    if (detail::has_thumbnail(source.method)) {
        return detail::fit_from_thumbnails(source, reference, options);
    }
    const double max_slope = options.max_slope.value_or(HUGE_VALF);
    const bool both_grey = source.is_grey() && reference.is_grey();
    Look look = source.method == Method::linear ? detail::fit_linear(source, reference, max_slope)
                : both_grey                     ? match_channels(source, reference, max_slope)
                : source.method == Method::distribution
                    ? detail::fit_distribution(source.in_colour(), reference.in_colour(), max_slope)
                    : match_channels(source.in_colour(), reference, max_slope);
    look.range = range_for(source, reference);
    return look;
}

}  // namespace bromide
