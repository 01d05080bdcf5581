#include <bromide/error.h>
#include <bromide/look_spaces.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace bromide {

namespace {

constexpr int grid_size = 65;
constexpr int curve_points = 4096;
constexpr float white = 65535;

/// Converts colours as the pixels of a 16-bit photo, with `row` of them to a row so that threads can share
/// them.
std::vector<Colour> converted(std::vector<Colour> colours, int row, const Metadata& from, const Metadata& to,
                              Warnings& warnings) {
    Image<uint16_t> levels(row, static_cast<int>(colours.size()) / row, 3);
    uint16_t* level = levels.data();
    for (const Colour& colour : colours) {
        for (const float value : colour) {
            *level++ = static_cast<uint16_t>(std::lround(std::clamp(value, 0.0F, 1.0F) * white));
        }
    }
    Photo photo{std::move(levels), from, {}};
    warnings = convert_colour_space(photo, to);
    level = std::get<Image<uint16_t>>(photo.pixels).data();
    for (Colour& colour : colours) {
        for (float& value : colour) {
            value = static_cast<float>(*level++) / white;
        }
    }
    return colours;
}

/// The levels that the greys of one space have in another.
TransferFunction grey_curve(const Metadata& from, const Metadata& to) {
    std::vector<Colour> greys(curve_points);
    for (int i = 0; i < curve_points; ++i) {
        greys[i].fill(static_cast<float>(i) / (curve_points - 1));
    }
    Warnings given_for_the_grid;
    greys = converted(std::move(greys), curve_points, from, to, given_for_the_grid);
    TransferFunction curve{std::vector<float>(curve_points)};
    std::transform(greys.begin(), greys.end(), curve.values.begin(), luma_of);
    return curve;
}

}  // namespace

Warnings convert_look(Look& look, const Metadata& own, const Metadata& wanted) {
    validate(look);
    if (!look.is_global()) {
        throw Error(ErrorCode::invalid_argument,
                    "convert_look: the look depends on the place or the band, and not on colours alone");
    }
    if (same_colour_space(own, wanted)) {
        return {};
    }
    Look result;
    result.grid = ColourGrid::identity(grid_size);
    std::vector<Colour> nodes = std::move(result.grid.nodes);

    // In a space such as linear light, evenly spaced nodes would leave all the shadows to one cell. There the
    // nodes are spaced as the look's own greys are, and curves lead to them.
    const TransferFunction to_own = grey_curve(wanted, own);
    if (std::abs(to_own(0.25) - 0.25) > 0.1) {
        result.curves.assign(3, to_own);
        const TransferFunction to_wanted = grey_curve(own, wanted);
        for (Colour& node : nodes) {
            std::transform(node.begin(), node.end(), node.begin(),
                           [&](float value) { return static_cast<float>(to_wanted(value)); });
        }
    }

    Warnings warnings;
    nodes = converted(std::move(nodes), grid_size, wanted, own, warnings);
    std::transform(nodes.begin(), nodes.end(), nodes.begin(), std::cref(look));
    Warnings given_on_the_way_there;
    result.grid.nodes = converted(std::move(nodes), grid_size, own, wanted, given_on_the_way_there);
    look = std::move(result);
    return warnings;
}

}  // namespace bromide
