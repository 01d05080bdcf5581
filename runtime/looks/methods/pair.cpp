#include "checks.h"
#include "looks/methods/colour_model.h"
#include "looks/methods/fits.h"
#include "looks/smooth_field.h"

namespace bromide::detail {

namespace {

[[noreturn]] void refuse(const std::string& cause) {
    fail(ErrorCode::shape_mismatch, "fit", "the frames before and after the edit do not line up: ", cause,
         ". Export the edited frame with no crop, turn or lens correction, or match the two by the method "
         "'distribution', which needs no pair");
}

std::string size_of(const SmallPicture& picture) {
    return std::to_string(picture.picture_width) + "x" + std::to_string(picture.picture_height);
}

/// Pixels are compared as small means, which are rid of a JPEG's noise and of sharpening. Thumbnails of two
/// sizes hold different pixels, so they need larger means.
int finest_side(const SmallPicture& before, const SmallPicture& after) {
    return size_of(before) == size_of(after) ? 256 : 192;
}

/// What the model misses, such as a change to one hue alone, as a smooth shift for every colour. A pair
/// counts for less the more it disagrees with others of its colour, as under a watermark.
ColourGrid fit_remainder(const std::vector<ColourPair>& pairs, const ColourModel& model, float top,
                         float clipped_from) {
    std::vector<Triple> colours, wanted, shifted;
    for (const ColourPair& pair : pairs) {
        const Triple predicted = model(pair.from);
        colours.push_back(clamped_to(pair.from / top, 0, 1));
        wanted.push_back(colours.back() + unclipped(pair.to, predicted, clipped_from) - predicted);
    }
    shifted = colours;

    ColourGrid grid;
    std::vector<WeightedValue> misses(pairs.size());
    std::vector<float> weights(pairs.size());
    for (const int size : {9, 9, 17}) {
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            misses[i] = {inner(wanted[i] - shifted[i], wanted[i] - shifted[i]), pairs[i].weight};
        }
        const float tolerance = squared(4 * std::sqrt(weighted_quantile(misses, 0.5F)) + 0.04F);
        float total = 1e-20F;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            weights[i] = pairs[i].weight / squared(1 + misses[i].value / tolerance);
            total += weights[i];
        }
        for (float& weight : weights) {
            weight /= total;
        }
        SmoothField field(colours, weights, size, 2e-3F);
        field.approach(wanted, 30);
        if (size == 17) {
            field.refine();
            field.approach(wanted, 12);
        } else {
            shifted = field.shifted_colours();
        }
        grid = {field.size(), std::vector<Colour>(field.nodes().size()), {0, 0, 0}, {top, top, top}};
        std::transform(field.nodes().begin(), field.nodes().end(), grid.nodes.begin(), as_colour);
    }
    return grid;
}

}  // namespace

ColourMap fit_pair(const SmallPicture& before, const SmallPicture& after) {
    if (!before.has_layout() || !after.has_layout()) {
        refuse("several pictures were pooled");
    }
    if (!have_one_shape(before, after)) {
        refuse("one is " + size_of(before) + " and the other " + size_of(after));
    }
    const Overlay coarse(before, after, overlay_side);
    const Agreement agreement(coarse);
    if (agreement.can_tell() && !agreement.lines_up()) {
        refuse("they show different things, or one was cropped or moved");
    }
    const std::vector<ColourPair> few = pairs_in(coarse, agreement, 8000);
    if (few.empty()) {
        refuse("no place is measured in both");
    }

    const float top = top_of(few);
    ColourModel model(fit_exposure(few, std::min(before.clipped_from, after.clipped_from), false), top);
    constexpr float least_stiffness = 2e-5F;
    // A model that followed noisy pairs closely would be far out for the colours that the frame lacks.
    if (const float noise = squared(model.fit_robustly(few, least_stiffness, after.clipped_from) / 0.002F);
        noise > 1.5F) {
        model.fit_robustly(few, least_stiffness * std::min(noise, 500.0F), after.clipped_from);
    }
    const Overlay fine(before, after, finest_side(before, after));
    const ColourGrid remainder =
        fit_remainder(pairs_in(fine, agreement, 30000), model, top, after.clipped_from);
    return
        [model, remainder](Triple colour) { return model(colour) + triple_of(remainder(as_colour(colour))); };
}

}  // namespace bromide::detail
