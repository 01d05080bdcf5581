#include "looks/sequences/mean_exposure.h"

#include "looks/methods/fits.h"

namespace bromide::detail {

namespace {

/// Smooths one number that `part` reads from each frame's exposure. Near the end of a shot a fitted line
/// follows a drift, but also follows the last few frames' flicker. So its slope counts only as far as flicker
/// cannot explain it.
template <class Part>
double steady_part(const std::vector<Neighbour>& neighbours, const Part& part) {
    const auto value = [&](std::size_t i) { return part(neighbours[i].frame->summary->track.exposure); };
    double mean = 0, drift = 0, leverage = 0, flicker = 0;
    for (std::size_t i = 0; i < neighbours.size(); ++i) {
        const double extra = neighbours[i].weight - neighbours[i].mean_weight;
        mean += neighbours[i].mean_weight * value(i);
        drift += extra * value(i);
        leverage += extra * extra;
        if (i >= 2) {
            // A second difference has no drift in it, and six times the flicker's variance.
            flicker += std::pow(value(i - 2) - 2 * value(i - 1) + value(i), 2) /
                       (6 * static_cast<double>(neighbours.size() - 2));
        }
    }
    // Half of the drift is kept when it is 2.5 standard errors.
    const double evidence = std::pow(drift, 4), doubt = std::pow(2.5 * 2.5 * flicker * leverage, 2);
    return mean + drift * evidence / (evidence + doubt + 1e-40);
}

Exposure steady_exposure(const std::vector<Neighbour>& neighbours) {
    const double green = steady_part(neighbours, [](const Exposure& each) { return each.shifts[1]; });
    const auto beside_green = [&](int c) {
        return green +
               steady_part(neighbours, [c](const Exposure& each) { return each.shifts[c] - each.shifts[1]; });
    };
    return {{beside_green(0), green, beside_green(2)},
            steady_part(neighbours, [](const Exposure& each) { return each.tilt; })};
}

/// What a frame's clipped samples should become. The frame itself cannot say how bright they were, so the
/// darkest neighbour is asked. Dimmed like the rest, a blown-out sky would flicker in their place.
float result_for_white(const FrameSummary& own, const std::vector<Neighbour>& neighbours,
                       const Exposure& change, int c) {
    const auto step_to = [&](const FrameSummary& frame) { return frame.track.exposure - own.track.exposure; };
    const auto is_darker = [&](const Neighbour& a, const Neighbour& b) {
        return step_to(*a.frame->summary)(1, c) < step_to(*b.frame->summary)(1, c);
    };
    const FrameSummary& darkest =
        *std::min_element(neighbours.begin(), neighbours.end(), is_darker)->frame->summary;
    const Exposure to_mean = change - step_to(darkest);

    const float dimmed = change(1, c);
    float sum = 0, total = 0;
    for (int i = 0; i <= FrameSummary::quantile_count; ++i) {
        if (const float value = own.quantiles[i][c] / own.track.white;
            value > 0.99F && value <= 1.001F && dimmed < 1) {
            const float weight = i < FrameSummary::quantile_count ? 1 : 0.01F;
            const float seen = darkest.quantiles[i][c] / own.track.white;
            sum += weight * std::clamp(to_mean(seen, c), dimmed, 1.0F);
            total += weight;
        }
    }
    return total > 0 && own.track.range.max <= 1 ? sum / total : dimmed;
}

}  // namespace

Look to_mean_exposure(const FrameSummary& own, const std::vector<Neighbour>& neighbours,
                      const FitOptions& options) {
    const Exposure change = steady_exposure(neighbours) - own.track.exposure;
    Triple lift{};
    for (int c = 0; c < 3; ++c) {
        lift[c] = result_for_white(own, neighbours, change, c) - change(1, c);
    }
    const float shoulder = 0.012F + 0.2F * largest_of(lift);
    const auto corrected = [&](Triple grey) {
        return change(grey) + lift * std::clamp(1 - (1 - grey[0]) / shoulder, 0.0F, 1.0F);
    };

    SmallPicture scale;
    scale.white = own.track.white;
    scale.range = own.track.range;
    return tabulate_curves(corrected, scale, scale, options);
}

}  // namespace bromide::detail
