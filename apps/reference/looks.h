#pragma once

#include <bromide/apply.h>
#include <bromide/colours.h>

#include <algorithm>
#include <cmath>

#include "reference/noise.h"
#include "reference/pixels.h"
#include "reference/white.h"

// Plain loops for looks, in double, and inputs for them.

namespace bromide::reference {

using Triple = std::array<double, 3>;

/// A walk from a cell's darkest corner, along the axes in the order of their fractions.
inline Triple through_grid(const ColourGrid& grid, const Triple& colour) {
    std::array<int, 3> corner{}, axes{0, 1, 2};
    Triple fraction{};
    for (int c = 0; c < 3; ++c) {
        const double share = (colour[c] - grid.domain_min[c]) / (grid.domain_max[c] - grid.domain_min[c]);
        const double position = std::clamp(share, 0.0, 1.0) * (grid.size - 1);
        corner[c] = std::min(static_cast<int>(position), grid.size - 2);
        fraction[c] = position - corner[c];
    }
    std::sort(axes.begin(), axes.end(), [&](int a, int b) { return fraction[a] > fraction[b]; });
    const auto node = [&] { return grid.nodes[corner[0] + grid.size * (corner[1] + grid.size * corner[2])]; };
    Triple result{node()[0], node()[1], node()[2]};
    for (int axis : axes) {
        const Colour from = node();
        ++corner[axis];
        for (int c = 0; c < 3; ++c) {
            result[c] += fraction[axis] * (node()[c] - from[c]);
        }
    }
    return result;
}

inline Triple clamped(const Triple& colour) {
    return {std::clamp(colour[0], 0.0, 1.0), std::clamp(colour[1], 0.0, 1.0),
            std::clamp(colour[2], 0.0, 1.0)};
}

inline double luma(const Triple& colour) {
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2];
}

/// As much of `colour`'s chroma as fits into 0..1 at the luma of `tone`.
inline Triple combined(const Triple& tone, const Triple& colour) {
    const double wanted = luma(tone), own = luma(colour);
    double share = 1;
    for (double value : colour) {
        if (std::abs(value - own) > 1e-9) {
            share = std::min(share, ((value > own ? 1 : 0) - wanted) / (value - own));
        }
    }
    return {wanted + (colour[0] - own) * share, wanted + (colour[1] - own) * share,
            wanted + (colour[2] - own) * share};
}

/// A pixel's centre, as shares of the picture's width and height.
using Place = std::array<double, 2>;

inline Triple through_field(const ColourField& field, const Triple& colour, const Place& place) {
    const double across = std::clamp(place[0] * field.width - 0.5, 0.0, field.width - 1.0);
    const double down = std::clamp(place[1] * field.height - 0.5, 0.0, field.height - 1.0);
    Triple result{};
    for (int row = static_cast<int>(down); row < down + 1; ++row) {
        for (int column = static_cast<int>(across); column < across + 1; ++column) {
            const double weight = (1 - std::abs(column - across)) * (1 - std::abs(row - down));
            const int node = row * field.width + column;
            for (int c = 0; c < 3; ++c) {
                result[c] += weight * (colour[c] * field.gains[node][c] + field.offsets[node][c]);
            }
        }
    }
    return result;
}

/// At full strength.
inline Triple through_look(const Look& look, const Triple& colour, bool clamps, const Place& place = {}) {
    Triple result = colour;
    const auto bend = [&](const auto& curves) {
        for (std::size_t c = 0; c < curves.size(); ++c) {
            result[c] = curves[c](result[c]);
        }
    };
    bend(look.input_curves);
    bend(look.curves);
    result = look.grid.size > 0 ? through_grid(look.grid, result) : result;
    bend(look.output_curves);
    result = look.field.width > 0 ? through_field(look.field, result, place) : result;
    if (look.only == Only::all) {
        return clamps ? clamped(result) : result;
    }
    return look.only == Only::tone ? combined(clamped(result), clamped(colour))
                                   : combined(clamped(colour), clamped(result));
}

template <class T>
Triple colour_at(const Image<T>& image, int x, int y) {
    const T* pixel = &image(x, y);
    const int step = image.channels() >= 3 ? 1 : 0;
    return {1.0 * pixel[0], 1.0 * pixel[step], 1.0 * pixel[step + step]};
}

/// Without dither or `keep_detail`, and without moving a result off the nodata value.
template <class T>
Image<T> apply_look(const Image<T>& image, const Look& look, const ApplyOptions& options = {}) {
    const bool grey = image.channels() < 3;
    Image<T> out = image.to(Device());
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const Triple source = colour_at(image, x, y);
            if (options.nodata && source == Triple{*options.nodata, *options.nodata, *options.nodata}) {
                continue;
            }
            const Triple result = through_look(
                look, {source[0] / white<T>, source[1] / white<T>, source[2] / white<T>},
                grey || std::is_integral_v<T>, {(x + 0.5) / image.width(), (y + 0.5) / image.height()});
            const double share =
                look.strength * options.strength * (options.mask ? (*options.mask)(x, y) / 255.0 : 1);
            for (int c = 0; c < (grey ? 1 : 3); ++c) {
                const double value =
                    source[c] + share * ((grey ? luma(result) : result[c]) * white<T> - source[c]);
                out(x, y, c) = static_cast<T>(std::is_integral_v<T> ? value + 0.5 : value);
            }
        }
    }
    return out;
}

/// The same for host pixels of any layout that are grey or have three colours, and with no nodata.
inline PixelBuffer graded(ConstPixelView pixels, const Look& look, const ApplyOptions& options = {}) {
    const int width = pixels.width(), height = pixels.height();
    return painted(width, height, pixels.format(), [&](int x, int y) {
        Pixel pixel = pixel_at(pixels, x, y);
        auto& colours = pixel.colours;
        Triple result = through_look(look, {colours[0], colours[1], colours[2]}, false,
                                     {(x + 0.5) / width, (y + 0.5) / height});
        if (pixels.format().colour_count() == 1) {
            result.fill(luma(result));
        }
        const double share =
            look.strength * options.strength * (options.mask ? (*options.mask)(x, y) / 255.0 : 1);
        for (int c = 0; c < 3; ++c) {
            colours[c] += share * (result[c] - colours[c]);
        }
        return pixel;
    });
}

/// Gains and offsets that keep colours inside 0..1.
inline ColourField uneven_field(int width, int height, uint64_t seed) {
    Random random(seed);
    const auto near = [&](float middle) {
        const auto value = [&] { return middle + 0.1F * random.sample<float>(); };
        return Colour{value(), value(), value()};
    };
    ColourField field{width, height, {}, {}};
    for (int node = 0; node < width * height; ++node) {
        field.gains.push_back(near(0.8F));
        field.offsets.push_back(near(0));
    }
    return field;
}

/// A twisted grid that overshoots 0..1. No two of a cell's tetrahedra agree, so a wrong one shows.
inline ColourGrid twisted_grid(int size, uint64_t seed) {
    Random random(seed);
    ColourGrid grid = ColourGrid::identity(size);
    for (Colour& node : grid.nodes) {
        const Colour from = node;
        for (int c = 0; c < 3; ++c) {
            node[c] = 0.9F * from[c] + 0.2F * from[(c + 1) % 3] - 0.05F +
                      (random.sample<float>() - 0.5F) / static_cast<float>(size);
        }
    }
    return grid;
}

/// Like a photo in how its colours vary: waves some hundred pixels long through most of the colour cube,
/// under a sensor's noise of 4 levels in 255 either way.
template <class T>
Image<T> scenery(int width, int height, int channels, uint64_t seed) {
    Random random(seed);
    std::vector<double> across(static_cast<std::size_t>(width) * channels);
    for (int i = 0; i < width * channels; ++i) {
        const int x = i / channels, c = i % channels;
        across[i] =
            0.25 * std::sin(x / 61.0) + 0.1 * std::sin(x / (37.0 + 11 * c) + static_cast<double>(seed));
    }
    Image<T> image(width, height, channels, Device(), uninitialized);
    for (int y = 0; y < height; ++y) {
        const std::array down{std::sin(y / 53.0), std::sin(y / 71.0), std::sin(y / 97.0), 1.0};
        T* row = image.row(y);
        for (int i = 0; i < width * channels; ++i) {
            const double grain = (random.sample<double>() - 0.5) * 8 / 255;
            row[i] = static_cast<T>(white<T> * (0.5 + across[i] + 0.13 * down[i % channels] + grain));
        }
    }
    return image;
}

}  // namespace bromide::reference
