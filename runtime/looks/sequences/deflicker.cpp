#include "devices/parallel_loop.h"
#include "looks/moments.h"
#include "looks/sequences/average.h"
#include "looks/sequences/mean_exposure.h"
#include "looks/sequences/window.h"

namespace bromide::detail {

namespace {

/// A match is flat beyond the levels that it measured, which under a mask are not all of a frame's. There the
/// curves are made to run straight to black and to white.
void extend_curves(Look& look, const Colours& frame) {
    for (std::size_t band = 0; band < std::min(look.bands.size(), frame.bands.size()); ++band) {
        extend_curves(look.bands[band], frame.bands[band]);
    }
    const Histogram& levels = frame.levels;
    for (int c = 0; c < static_cast<int>(look.curves.size()); ++c) {
        std::vector<float>& values = look.curves[c].values;
        if (static_cast<int>(values.size()) != levels.bins()) {
            continue;
        }
        const Extent used(levels, std::min(c, levels.channels() - 1));
        const int white = levels.bins() - 1;
        for (int level = 0; level < used.least; ++level) {
            values[level] = values[used.least] * static_cast<float>(level) / static_cast<float>(used.least);
        }
        for (int level = used.most + 1; level <= white; ++level) {
            values[level] = 1 - (1 - values[used.most]) * static_cast<float>(white - level) /
                                    static_cast<float>(white - used.most);
        }
    }
}

// The average of the maps to each neighbour leads to the average of their quantiles. Pooling their pixels
// instead would widen the distribution by the flicker.
Look mean_of_fits(const FrameView& own, const std::vector<Neighbour>& neighbours, const FitOptions& options) {
    std::vector<Look> looks(neighbours.size());
    std::vector<WeightedLook> weighted;
    for (std::size_t i = 0; i < neighbours.size(); ++i) {
        if (neighbours[i].frame != &own) {
            looks[i] = fit(*own.colours, *neighbours[i].frame->colours, options);
            extend_curves(looks[i], *own.colours);
        }
        weighted.push_back({&looks[i], neighbours[i].weight});
    }
    return average(weighted);
}

/// The same for 16-bit histograms, but far sooner.
Look mean_of_quantile_curves(const FrameView& own, const std::vector<Neighbour>& neighbours) {
    Look look;
    look.curves.resize(own.colours->levels.channels());
    for_each_in_parallel(own.colours->levels.channels(), [&](int c) {
        double own_weight = 0;
        std::vector<QuantileCurve::Weighted> others;
        for (const auto& [frame, weight, mean_weight] : neighbours) {
            if (frame == &own) {
                own_weight = weight;
            } else {
                others.push_back({&(*frame->quantile_curves)[c], weight});
            }
        }
        look.curves[c].values = QuantileCurve::mean_match(own.colours->levels, c, own_weight, others);
    });
    look.curves.resize(3, TransferFunction(look.curves[0]));
    extend_curves(look, *own.colours);
    return look;
}

}  // namespace

Look deflicker_in(const Window& window, const FitOptions& options) {
    const FrameView& own = window.frames[window.centre];
    const auto counts = [&](const FrameView& frame) {
        return !frame.summary->is_flat && frame.summary->is_tracked == own.summary->is_tracked &&
               (frame.summary->is_tracked || frame.colours != nullptr);
    };
    if (!counts(own)) {
        return {};
    }
    const std::vector<Neighbour> neighbours =
        weighed(window, shots_in(window, counts).models_for(window.centre));
    if (own.summary->is_tracked) {
        return to_mean_exposure(*own.summary, neighbours, options);
    }
    const auto has_curves = [&](const Neighbour& neighbour) {
        return own.quantile_curves != nullptr && neighbour.frame->quantile_curves != nullptr &&
               neighbour.frame->quantile_curves->size() == own.quantile_curves->size();
    };
    return std::all_of(neighbours.begin(), neighbours.end(), has_curves)
               ? mean_of_quantile_curves(own, neighbours)
               : mean_of_fits(own, neighbours, options);
}

}  // namespace bromide::detail
