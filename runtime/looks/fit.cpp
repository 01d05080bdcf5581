#include <bromide/fit.h>

#include <algorithm>
#include <cmath>

#include "checks.h"
#include "looks/methods.h"
#include "looks/moments.h"

namespace bromide {

using detail::fail;

namespace {

constexpr std::string_view op = "fit";

/// The curve that is nearest for these pixels, among those no steeper than `max_slope`. That asks the curve
/// minus a line of this slope never to rise, so neighbours that break the rule are pooled until none does.
void limit_slope(std::vector<float>& values, const uint64_t* counts, double max_slope) {
    struct Run {
        double mean;
        double weight;
        std::size_t end;
    };
    const double step = max_slope / static_cast<double>(values.size() - 1);
    std::vector<Run> runs;
    for (std::size_t i = 0; i < values.size(); ++i) {
        Run run{values[i] - step * static_cast<double>(i), static_cast<double>(counts[i]) + 1e-9, i + 1};
        for (; !runs.empty() && runs.back().mean < run.mean; runs.pop_back()) {
            run.weight += runs.back().weight;
            run.mean += (runs.back().mean - run.mean) * runs.back().weight / run.weight;
        }
        runs.push_back(run);
    }
    std::size_t i = 0;
    for (const Run& run : runs) {
        for (; i < run.end; ++i) {
            values[i] = static_cast<float>(std::clamp(run.mean + step * static_cast<double>(i), 0.0, 1.0));
        }
    }
}

std::vector<TransferFunction> matched_curves(const Colours& source, const Colours& reference,
                                             const FitOptions& options) {
    std::vector<TransferFunction> curves = match(source.levels, reference.levels);
    for (int c = 0; c < static_cast<int>(curves.size()); ++c) {
        curves[c].source_max = curves[c].target_max = 1;
        if (options.max_slope) {
            limit_slope(curves[c].values, source.levels.counts().row(c), *options.max_slope);
        }
    }
    return curves;
}

/// In one dimension the Monge-Kantorovich map is the ratio of the deviations.
TransferFunction grey_line(const Colours& source, const Colours& reference, double max_slope) {
    const detail::Moments from(source.levels, 0), to(reference.levels, 0);
    const double from_white = full_scale(source.levels.sample_type());
    const double to_white = full_scale(reference.levels.sample_type());
    const double ratio =
        from.variance > 0 ? std::sqrt(to.variance / from.variance) * from_white / to_white : 1;
    const double slope = std::min(ratio, max_slope);
    const double at_black = to.mean / to_white - slope * from.mean / from_white;
    return {{static_cast<float>(at_black), static_cast<float>(at_black + slope)}};
}

}  // namespace

Look fit(const Colours& source, const Colours& reference, const FitOptions& options) {
    if (source.count() == 0 || reference.count() == 0) {
        fail(ErrorCode::invalid_argument, op, "no pixel of the ",
             source.count() == 0 ? "source" : "reference", " was measured");
    }
    if (source.method != reference.method) {
        fail(ErrorCode::invalid_argument, op,
             "the source and the reference were measured for different methods");
    }
    const double max_slope = options.max_slope.value_or(HUGE_VALF);
    if (!(max_slope >= 1)) {
        fail(ErrorCode::invalid_argument, op, "max_slope is ", max_slope, ", and must be at least 1");
    }

    Look look;
    if (source.is_grey() && reference.is_grey()) {
        look.curves.assign(3, source.method == Method::linear
                                  ? grey_line(source, reference, max_slope)
                                  : matched_curves(source, reference, options)[0]);
    } else if (source.method == Method::linear) {
        look.grid = detail::fit_linear(source.in_colour(), reference.in_colour(), max_slope);
    } else if (source.method == Method::distribution) {
        look.grid = detail::fit_distribution(source.in_colour(), reference.in_colour(), max_slope);
    } else {
        look.curves = matched_curves(source.in_colour(), reference, options);
    }
    return look;
}

}  // namespace bromide
