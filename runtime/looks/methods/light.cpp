#include "looks/methods/corners.h"
#include "looks/methods/fits.h"
#include "looks/methods/shared_colours.h"

namespace bromide::detail {

namespace {

constexpr std::size_t most_pairs = 5000;

}  // namespace

CommonView::CommonView(const SmallPicture& source, const SmallPicture& reference)
    : source_(source), reference_(reference) {
    if (have_one_shape(source, reference)) {
        const Overlay overlay(source, reference, overlay_side);
        const Agreement agreement(overlay);
        lines_up = agreement.lines_up();
        if (lines_up) {
            pairs = pairs_in(overlay, agreement, most_pairs);
            return;
        }
    }
    if (const std::optional<Placement> placement = find_placement(source, reference)) {
        const Overlay overlay(source, reference, overlay_side, *placement);
        // Matching corners may be no more than one logo or date stamp on two unlike pictures.
        const Agreement agreement(overlay);
        if (agreement.can_tell() && agreement.share > 0.2F) {
            pairs = pairs_in(overlay, agreement, most_pairs);
        }
    }
}

const Overlap& CommonView::overlap() {
    if (!overlap_) {
        overlap_ = best_overlap(source_, reference_);
    }
    return overlap_.value();
}

ColourMap fit_light(const SmallPicture& source, const SmallPicture& reference, CommonView& common) {
    if (common.pairs.empty()) {
        return fit_to_nearest_colours(source, reference, common.overlap().exposure);
    }
    const float clipped_from = std::min(source.clipped_from, reference.clipped_from);
    ColourModel model(fit_exposure(common.pairs, clipped_from, false), top_of(common.pairs));
    model.fit_robustly(common.pairs, 1e-4F, reference.clipped_from);
    return model;
}

}  // namespace bromide::detail
