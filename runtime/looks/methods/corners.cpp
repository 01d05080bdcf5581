#include "looks/methods/corners.h"

#include <complex>

#include "looks/methods/least_squares.h"

namespace bromide::detail {

namespace {

/// A place in a picture, in units of its longer side. A product with a complex number turns and zooms it.
using Point = std::complex<float>;

constexpr int patch_side = 8;
constexpr int margin = 8;      ///< A corner's patch must lie inside the picture.
constexpr int cell_side = 12;  ///< Each cell gives its best corner, so that they are spread over the picture.
constexpr int zoom_levels = 5;
constexpr float zoom_step = 1.26F;
constexpr std::size_t least_matches = 8;

struct Corner {
    Point place;
    std::array<Triple, patch_side * patch_side / 4>
        patch;  ///< Four samples in each, with a mean of 0 and a length of 1.
};

struct Match {
    Point from;
    Point to;
    float doubt;  ///< The distance to the nearest patch, over that to the nearest one elsewhere.
};

Point size_of(const SmallPicture& picture) {
    const Point size(static_cast<float>(picture.picture_width), static_cast<float>(picture.picture_height));
    return size / std::max(size.real(), size.imag());
}

/// Large where the luma changes in every direction: the harmonic mean of the structure tensor's eigenvalues.
Plane<float> corner_strengths(const Plane<float>& luma) {
    Plane<Triple> products(luma.width, luma.height);
    for (int y = 1; y + 1 < luma.height; ++y) {
        for (int x = 1; x + 1 < luma.width; ++x) {
            const float across = luma(x + 1, y) - luma(x - 1, y), down = luma(x, y + 1) - luma(x, y - 1);
            products(x, y) = Triple{across * across, down * down, across * down, 0};
        }
    }
    products = blurred(std::move(products), 1.5F);
    return plane_like(luma, [&](std::size_t i) {
        const Triple sums = products[i];
        return (sums[0] * sums[1] - sums[2] * sums[2]) / (sums[0] + sums[1] + 1e-9F);
    });
}

/// Returns false if the patch is plain, or has pixels that were not measured.
bool read_patch(const Plane<float>& luma, const Plane<float>& weights, int x, int y, Corner& corner) {
    std::array<float, patch_side * patch_side> samples{};
    float mean = 0, length = 0;
    for (int i = 0; i < patch_side * patch_side; ++i) {
        const int column = x + 2 * (i % patch_side) - (patch_side - 1),
                  row = y + 2 * (i / patch_side) - (patch_side - 1);
        if (weights(column, row) < 0.5F) {
            return false;
        }
        samples[i] = luma(column, row);
        mean += samples[i] / static_cast<float>(samples.size());
    }
    for (const float sample : samples) {
        length += squared(sample - mean);
    }
    length = std::sqrt(length);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        corner.patch[i / 4][i % 4] = (samples[i] - mean) / (length + 1e-9F);
    }
    return length > 0.01F;
}

void add_corners(const SmallPicture& picture, std::vector<Corner>& corners) {
    // The root evens out the contrast of shadows and highlights.
    const auto root_of_luma = [&](std::size_t i) {
        return std::sqrt(std::max(luma_in(picture.colours[i]), 0.0F) + 0.02F);
    };
    const Plane<float> luma = blurred(plane_like(picture.colours, root_of_luma), 1);
    const Plane<float> strengths = corner_strengths(luma);
    const Point size = size_of(picture);
    const int right = luma.width - margin, bottom = luma.height - margin;
    for (int top = margin; top < bottom; top += cell_side) {
        for (int left = margin; left < right; left += cell_side) {
            int best_x = 0, best_y = 0;
            float best = 1e-6F;
            for (int y = top; y < std::min(top + cell_side, bottom); ++y) {
                for (int x = left; x < std::min(left + cell_side, right); ++x) {
                    if (const float here = strengths(x, y);
                        here > best && here >= std::max({strengths(x - 1, y), strengths(x + 1, y),
                                                         strengths(x, y - 1), strengths(x, y + 1)})) {
                        best = here;
                        best_x = x;
                        best_y = y;
                    }
                }
            }
            Corner corner{{(static_cast<float>(best_x) + 0.5F) * picture.across.step * size.real(),
                           (static_cast<float>(best_y) + 0.5F) * picture.down.step * size.imag()},
                          {}};
            if (best_x > 0 && read_patch(luma, picture.weights, best_x, best_y, corner)) {
                corners.push_back(corner);
            }
        }
    }
}

std::vector<Corner> corners_of(const SmallPicture& picture) {
    const SmallPicture largest = picture.shrunk(corner_side);
    std::vector<Corner> corners;
    add_corners(largest, corners);
    auto side = static_cast<float>(std::max(largest.width(), largest.height()));
    for (int level = 1; level < zoom_levels; ++level) {
        side /= zoom_step;
        add_corners(largest.shrunk(static_cast<int>(side) + 1), corners);
    }
    return corners;
}

bool are_near(Point a, Point b, float distance) {
    return squared(a.real() - b.real()) + squared(a.imag() - b.imag()) < distance * distance;
}

/// The surest first. No two start or end at one place, as a corner found at several zooms would.
std::vector<Match> matches_between(const std::vector<Corner>& ours, const std::vector<Corner>& theirs) {
    std::vector<Match> matches;
    std::vector<float> distances(theirs.size());
    for (const Corner& corner : ours) {
        for (std::size_t j = 0; j < theirs.size(); ++j) {
            Triple even{}, odd{};
            for (std::size_t k = 0; k < corner.patch.size(); k += 2) {
                even += corner.patch[k] * theirs[j].patch[k];
                odd += corner.patch[k + 1] * theirs[j].patch[k + 1];
            }
            even += odd;
            distances[j] = 1.001F - ((even[0] + even[1]) + (even[2] + even[3]));
        }
        const auto nearest = std::min_element(distances.begin(), distances.end());
        const Point found = theirs[nearest - distances.begin()].place;
        float elsewhere = 1;
        for (std::size_t j = 0; j < theirs.size(); ++j) {
            if (distances[j] < elsewhere && !are_near(theirs[j].place, found, 0.03F)) {
                elsewhere = distances[j];
            }
        }
        if (*nearest < 0.7F * elsewhere) {
            matches.push_back({corner.place, found, *nearest / elsewhere});
        }
    }
    std::stable_sort(matches.begin(), matches.end(),
                     [](const Match& a, const Match& b) { return a.doubt < b.doubt; });
    std::vector<Match> distinct;
    for (const Match& match : matches) {
        const auto repeats = [&](const Match& other) {
            return are_near(match.from, other.from, 0.015F) || are_near(match.to, other.to, 0.015F);
        };
        if (std::none_of(distinct.begin(), distinct.end(), repeats)) {
            distinct.push_back(match);
        }
    }
    return distinct;
}

/// The most matches that one shift, turn and zoom explains. Each two of the surest matches suggest one.
std::vector<Match> largest_consistent_set(const std::vector<Match>& matches) {
    std::vector<Match> best, found;
    const std::size_t surest = std::min<std::size_t>(matches.size(), 32);
    for (std::size_t i = 0; i < surest; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const Point factor = (matches[i].to - matches[j].to) / (matches[i].from - matches[j].from);
            const float zoom = std::abs(factor);
            if (zoom < 0.3F || zoom > 3.3F || factor.real() < 0.85F * zoom) {
                continue;
            }
            found.clear();
            std::copy_if(matches.begin(), matches.end(), std::back_inserter(found), [&](const Match& match) {
                return are_near(matches[i].to + factor * (match.from - matches[i].from), match.to, 0.02F);
            });
            if (found.size() > best.size()) {
                best.swap(found);
            }
        }
    }
    return best;
}

Placement affine_through(const std::vector<Match>& matches, Point our_size, Point their_size) {
    std::vector<Triple> factors(3);
    for (const float limit : {HUGE_VALF, 0.02F, 0.012F}) {
        LeastSquares problem(3);
        for (const Match& match : matches) {
            const float x = match.from.real() / our_size.real(), y = match.from.imag() / our_size.imag();
            const Triple wanted{match.to.real() / their_size.real(), match.to.imag() / their_size.imag(), 0,
                                0};
            const Triple miss = factors[0] * x + factors[1] * y + factors[2] - wanted;
            problem.ask<3>({{{0, x}, {1, y}, {2, 1}}}, wanted,
                           all_three(trust_in(inner(miss, miss), limit) + 1e-3F));
        }
        factors = problem.solve();
    }
    return {{factors[0][0], factors[1][0], factors[2][0]}, {factors[0][1], factors[1][1], factors[2][1]}};
}

}  // namespace

std::optional<Placement> find_placement(const SmallPicture& source, const SmallPicture& reference) {
    if (!source.has_layout() || !reference.has_layout()) {
        return {};
    }
    const std::vector<Corner> theirs = corners_of(reference);
    if (theirs.size() < least_matches) {
        return {};
    }
    const std::vector<Match> matches = largest_consistent_set(matches_between(corners_of(source), theirs));
    if (matches.size() < least_matches) {
        return {};
    }
    return affine_through(matches, size_of(source), size_of(reference));
}

}  // namespace bromide::detail
