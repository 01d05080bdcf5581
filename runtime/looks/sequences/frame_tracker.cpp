#include "looks/sequences/frame_tracker.h"

#include "looks/methods/corners.h"
#include "looks/methods/shared_colours.h"

namespace bromide::detail {

namespace {

/// A change of exposure, and how far it leaves a typical pixel from its partner.
struct Step {
    Exposure exposure;
    float miss;

    Step(const Overlay& overlay, const Agreement& agreement, float clipped_from)
        : exposure(fit_exposure(pairs_in(overlay, agreement, 3000), clipped_from, true)) {
        std::vector<WeightedValue> misses;
        for (const std::size_t i : sampled(overlay.weights, 1000)) {
            // Black and clipped pixels would fit any change.
            if (const Triple wanted = overlay.reference[i];
                largest_of(wanted) > 0.05F && smallest_of(wanted) < clipped_from) {
                const Triple gap = exposure(overlay.source[i]) - wanted;
                misses.push_back({inner(gap, gap), overlay.weights[i]});
            }
        }
        miss = misses.empty() ? HUGE_VALF : std::sqrt(weighted_quantile(std::move(misses), 0.5F));
    }
};

/// The change of exposure between two frames, if they show the same things. The quick test comes first: a
/// still camera, then a moving one, and then, for water, fog or a blur, the colours alone.
std::optional<Exposure> exposure_between(const SmallPicture& earlier, const SmallPicture& later) {
    const float clipped_from = std::min(earlier.clipped_from, later.clipped_from);
    std::optional<Step> best;
    if (have_one_shape(earlier, later)) {
        const Overlay overlay(earlier, later, overlay_side);
        const Agreement agreement(overlay);
        const Step in_place(overlay, agreement, clipped_from);
        if (agreement.share > 0.8F && agreement.lines_up()) {
            return in_place.exposure;
        }
        // On a plain background nearly all the detail belongs to the things that move.
        if ((agreement.share > 0.3F && !agreement.is_shifted) || in_place.miss < 0.02F) {
            best = in_place;
        }
    }
    if (const std::optional<Placement> placement = find_placement(earlier, later)) {
        const Overlay overlay(earlier, later, overlay_side, *placement);
        if (const Agreement agreement(overlay); agreement.share > 0.2F) {
            // The corners may be those of a passing car, and then the rest fits worse than in place.
            const Step moved(overlay, agreement, clipped_from);
            best = best && best->miss <= moved.miss ? best : moved;
        }
    }
    if (best) {
        return best->exposure;
    }
    const Overlap overlap = best_overlap(earlier, later);
    return overlap.share > (overlap.is_telling ? 0.8F : 0.97F) ? std::optional(overlap.exposure)
                                                               : std::nullopt;
}

}  // namespace

FrameSummary FrameTracker::summarise(const Colours& frame) {
    FrameSummary summary(frame);
    const std::vector<float>& weights = frame.thumbnail.weights;
    if (!summary.is_flat &&
        std::any_of(weights.begin(), weights.end(), [](float weight) { return weight > 0; })) {
        summary.is_tracked = true;
        summary.track = follow(frame);
    }
    return summary;
}

FrameSummary::Track FrameTracker::follow(const Colours& frame) {
    SmallPicture picture = SmallPicture(frame).shrunk(corner_side);
    // Exposures can be chained only between pictures that have one white.
    if (const float white = recent_.empty() ? picture.white : recent_.front().picture.white;
        std::max(white / picture.white, picture.white / white) < 4.1F) {
        picture.change_white(white);
    }

    std::optional<FrameSummary::Track> track;
    for (auto seen = recent_.begin(); !track && seen != recent_.end(); ++seen) {
        if (const auto step = seen->picture.white == picture.white ? exposure_between(seen->picture, picture)
                                                                   : std::nullopt) {
            track = {seen->track.shot, seen->track.exposure + *step, picture.white, picture.range};
        }
    }
    if (!track) {
        track = {shots_++, {}, picture.white, picture.range};
    }
    recent_.push_front({std::move(picture), *track});
    if (recent_.size() > most_odd_frames + 1) {
        recent_.pop_back();
    }
    return *track;
}

}  // namespace bromide::detail
