#include "looks/methods/overlay.h"

namespace bromide::detail {

namespace {

/// Leaves out of `picture` the places that `other` does not measure, so that both are averaged over the same.
SmallPicture within(SmallPicture picture, const SmallPicture& other) {
    const auto index_in = [](const Spacing& theirs, const Spacing& ours, int i) {
        const float place = ours.first_centre + ours.step * static_cast<float>(i);
        return static_cast<int>(std::lround((place - theirs.first_centre) / theirs.step));
    };
    for (int y = 0; y < picture.height(); ++y) {
        const int row = index_in(other.down, picture.down, y);
        for (int x = 0; x < picture.width(); ++x) {
            picture.weights(x, y) *= other.weights.nearest(index_in(other.across, picture.across, x), row);
        }
    }
    return picture;
}

bool is_whole(const SmallPicture& picture) {
    return std::find(picture.weights.values.begin(), picture.weights.values.end(), 0.0F) ==
           picture.weights.values.end();
}

/// The luma's slopes along x and y, in units of the picture's own contrast. Steep ones are drawn in, so that
/// a single edge does not outvote the texture around it.
Plane<Triple> slopes_of(const Plane<Triple>& colours, const Plane<float>& weights) {
    const Plane<float> luma = plane_like(colours, [&](std::size_t i) {
        const float value = luma_in(colours[i]);
        return value > 1 ? 1 + std::log(value) : value;
    });
    double total = 1e-9, sum = 0, squares = 0;
    for (std::size_t i = 0; i < luma.size(); ++i) {
        total += weights[i];
        sum += weights[i] * luma[i];
        squares += weights[i] * luma[i] * luma[i];
    }
    const double variance = std::max(squares / total - sum * sum / (total * total), 0.0);
    const auto contrast = static_cast<float>(std::sqrt(variance)) + 0.03F;

    Plane<Triple> slopes(luma.width, luma.height);
    for (int y = 0; y + 1 < luma.height; ++y) {
        for (int x = 0; x + 1 < luma.width; ++x) {
            if (std::min({weights(x, y), weights(x + 1, y), weights(x, y + 1), weights(x + 1, y + 1)}) > 0) {
                const float falling = luma(x + 1, y + 1) - luma(x, y),
                            rising = luma(x + 1, y) - luma(x, y + 1);
                const Triple slope = Triple{falling + rising, falling - rising, 0, 0} / (2 * contrast);
                slopes(x, y) = slope / std::sqrt(1 + inner(slope, slope) / squared(0.15F));
            }
        }
    }
    return slopes;
}

double correlation(const Plane<Triple>& a, const Plane<Triple>& b, int shift_x, int shift_y) {
    double sum = 0;
    for (int y = std::max(-shift_y, 0); y < a.height - std::max(shift_y, 0); ++y) {
        Triple row{};
        for (int x = std::max(-shift_x, 0); x < a.width - std::max(shift_x, 0); ++x) {
            row += a(x, y) * b(x + shift_x, y + shift_y);
        }
        sum += row[0] + row[1];
    }
    return sum;
}

}  // namespace

Overlay::Overlay(const SmallPicture& from, const SmallPicture& to, int side) {
    side = std::min(side, std::max(to.width(), to.height()));
    SmallPicture ours = is_whole(to) ? from.shrunk(side) : within(from, to).shrunk(side);
    SmallPicture theirs = is_whole(from) ? to.resized(ours.width(), ours.height())
                                         : within(to, from).resized(ours.width(), ours.height());
    weights =
        plane_like(ours.weights, [&](std::size_t i) { return std::min(ours.weights[i], theirs.weights[i]); });
    source = std::move(ours.colours);
    reference = std::move(theirs.colours);
}

Overlay::Overlay(const SmallPicture& from, const SmallPicture& to, int side, const Placement& placement) {
    SmallPicture ours = from.shrunk(side);
    const auto columns = static_cast<float>(ours.width()), rows = static_cast<float>(ours.height());
    // Reading between pixels blurs a little, so the reference's cells are made a little finer than the
    // source's.
    const auto cells = [&](const std::array<float, 3>& axis, int most) {
        return std::clamp(static_cast<int>(1.3F / std::hypot(axis[0] / columns, axis[1] / rows)), 1, most);
    };
    const SmallPicture theirs = to.resized(cells(placement.x, to.width()), cells(placement.y, to.height()));

    source = std::move(ours.colours);
    weights = std::move(ours.weights);
    reference = {source.width, source.height};
    for (int y = 0; y < source.height; ++y) {
        for (int x = 0; x < source.width; ++x) {
            const auto place = [&](const std::array<float, 3>& axis) {
                return axis[0] * (static_cast<float>(x) + 0.5F) / columns +
                       axis[1] * (static_cast<float>(y) + 0.5F) / rows + axis[2];
            };
            const float u = place(placement.x), v = place(placement.y);
            const float column = u * static_cast<float>(theirs.width()) - 0.5F;
            const float row = v * static_cast<float>(theirs.height()) - 0.5F;
            reference(x, y) = theirs.colours.between(column, row);
            if (std::min(u, v) < 0 || std::max(u, v) > 1 || theirs.weights.between(column, row) < 0.99F) {
                weights(x, y) = 0;
            }
        }
    }
}

Agreement::Agreement(const Overlay& overlay) : map(overlay.weights.width, overlay.weights.height, 1) {
    const Plane<Triple> ours = slopes_of(overlay.source, overlay.weights);
    const Plane<Triple> theirs = slopes_of(overlay.reference, overlay.weights);
    const double in_place = correlation(ours, theirs, 0, 0);
    // A negative lines up with its print.
    const float sign = in_place < 0 ? -1 : 1;
    for (const auto& [x, y] : {std::pair(2, 0), {-2, 0}, {0, 2}, {0, -2}}) {
        is_shifted |= sign * correlation(ours, theirs, x, y) > 1.01 * sign * in_place;
    }

    const auto products_at = [&](std::size_t i) {
        return Triple{sign * inner(ours[i], theirs[i]), inner(ours[i], ours[i]), inner(theirs[i], theirs[i]),
                      0};
    };
    const Plane<Triple> sums = blurred(plane_like(ours, products_at), 2.5F);
    constexpr float plain = 0.012F * 0.012F;  // About the noise of a JPEG's sky.
    float agreeing = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const float both = sums[i][0], our_energy = sums[i][1], their_energy = sums[i][2];
        map[i] = smooth_step(0.4F, 0.85F,
                             (both + plain) / std::sqrt((our_energy + plain) * (their_energy + plain)));
        // Faint detail may be a JPEG's blocks, and where one picture is plain an edit may have clipped it.
        if (overlay.weights[i] > 0 && std::max(our_energy, their_energy) > plain) {
            const float fainter = std::min(our_energy, their_energy);
            const float weight = 0.05F + 0.95F * fainter / (fainter + 10 * plain);
            detail += weight;
            agreeing += both > 0.7F * std::sqrt(our_energy * their_energy) ? weight : 0;
        }
    }
    share = agreeing / std::max(detail, 1.0F);
}

bool have_one_shape(const SmallPicture& a, const SmallPicture& b) {
    if (!a.has_layout() || !b.has_layout()) {
        return false;
    }
    const auto aspect = [](const SmallPicture& picture) {
        return static_cast<double>(picture.picture_width) / picture.picture_height;
    };
    // Resizing rounds each side to a pixel, and image generators round to 8 or 16 of them.
    const int shortest = std::min({a.picture_width, a.picture_height, b.picture_width, b.picture_height});
    return std::abs(std::log(aspect(a) / aspect(b))) <= 0.025 + 1.0 / shortest;
}

std::vector<ColourPair> pairs_in(const Overlay& overlay, const Agreement& agreement, std::size_t count) {
    const Plane<Triple>& source = overlay.source;
    const auto scale = static_cast<float>(agreement.map.width) / static_cast<float>(source.width);
    std::vector<ColourPair> pairs;
    for (const std::size_t i : sampled(overlay.weights, count)) {
        const int x = static_cast<int>(i) % source.width, y = static_cast<int>(i) / source.width;
        float roughness = 0;
        for (const auto& [right, down] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
            const Triple step = source.nearest(x + right, y + down) - source[i];
            roughness += inner(step, step) / 12;
        }
        const float agrees = agreement.map.between((static_cast<float>(x) + 0.5F) * scale - 0.5F,
                                                   (static_cast<float>(y) + 0.5F) * scale - 0.5F);
        // No pair is dropped outright, so that a picture that agrees nowhere still has some.
        const float weight = overlay.weights[i] * (agrees + 1e-3F) / (1 + roughness / squared(0.04F));
        pairs.push_back({source[i], overlay.reference[i], weight});
    }
    return pairs;
}

}  // namespace bromide::detail
