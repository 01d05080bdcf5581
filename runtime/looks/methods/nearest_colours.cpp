#include "looks/methods/clusters.h"
#include "looks/methods/shared_colours.h"

namespace bromide::detail {

namespace {

/// Finds the nearest of some colours, by looking outwards from a place in their order by green.
class NearestColours {
public:
    explicit NearestColours(const std::vector<Triple>& colours) {
        for (const Triple& colour : colours) {
            sorted_.emplace_back(place_of(colour), sorted_.size());
        }
        std::stable_sort(sorted_.begin(), sorted_.end(), is_less_green);
    }

    /// Its index, and the squared distance; or `limit` squared if none is nearer than that.
    std::pair<std::size_t, float> operator()(Triple colour, float limit) const {
        colour = place_of(colour);
        std::pair<std::size_t, float> best{0, limit * limit};
        const auto look = [&](auto begin, const auto& end) {
            for (; begin != end && squared(begin->first[1] - colour[1]) < best.second; ++begin) {
                if (const float distance = inner(begin->first - colour, begin->first - colour);
                    distance < best.second) {
                    best = {begin->second, distance};
                }
            }
        };
        const auto start = std::lower_bound(sorted_.begin(), sorted_.end(), Entry{colour, 0}, is_less_green);
        look(start, sorted_.end());
        look(std::make_reverse_iterator(start), sorted_.rend());
        return best;
    }

private:
    using Entry = std::pair<Triple, std::size_t>;

    /// Differences of colour count for more than those of brightness, which shading spreads out.
    static Triple place_of(Triple colour) {
        return Triple{1.3F * (colour[0] - colour[1]), 1.2F * (colour[0] + colour[1] + colour[2]) / 3,
                      1.3F * (colour[2] - colour[1]), 0};
    }

    static bool is_less_green(const Entry& a, const Entry& b) { return a.first[1] < b.first[1]; }

    std::vector<Entry> sorted_;
};

std::vector<Cluster> distinct_colours(const SmallPicture& picture) {
    const float cells_to_white = 64;
    std::vector<Cluster> points;
    for (const std::size_t i : sampled(picture.weights, 12000)) {
        points.push_back({picture.colours[i] * cells_to_white, picture.weights[i]});
    }
    std::vector<Cluster> clusters = clustered(points, 2000);
    for (Cluster& cluster : clusters) {
        cluster.centre /= cells_to_white;
    }
    return clusters;
}

std::vector<Triple> centres_of(const std::vector<Cluster>& clusters) {
    std::vector<Triple> centres(clusters.size());
    std::transform(clusters.begin(), clusters.end(), centres.begin(),
                   [](const Cluster& cluster) { return cluster.centre; });
    return centres;
}

/// A model on its way, drawn by pairs of nearest colours.
class Approach {
public:
    Approach(const Exposure& start, const SmallPicture& reference)
        : model(start), clipped_from_(reference.clipped_from) {}

    ColourModel model;
    float closeness = 0;  ///< Before the last round: 1 if every colour had its equal in the other picture.

    /// A pair counts half when its colours are `radius` apart.
    void advance(const std::vector<Cluster>& ours, const std::vector<Cluster>& theirs, int rounds,
                 float radius) {
        const std::vector<Triple> wanted = centres_of(theirs);
        const NearestColours nearest_wanted(wanted);
        const float white = clipped_from_ < 1 ? 1 : HUGE_VALF, limit = 3.2F * radius;
        std::vector<Triple> moved(ours.size()), previous;
        std::vector<ColourPair> pairs;
        for (int round = 0; round < rounds; ++round) {
            previous = moved;
            for (std::size_t i = 0; i < ours.size(); ++i) {
                moved[i] = clamped_to(model(ours[i].centre), -white, white);
            }
            const NearestColours nearest_moved(moved);
            // Nearest colours are never far, so each round moves little. Momentum makes the steps add up.
            const float momentum = round == 0 ? 0 : 0.85F;
            pairs.clear();
            float total = 0, close = 0;
            const auto join = [&](std::size_t i, std::size_t j, float distance, float weight) {
                total += weight;
                if (distance < limit * limit) {
                    const float trusted = weight / (1 + distance / squared(radius));
                    pairs.push_back(
                        {ours[i].centre, wanted[j] + momentum * (moved[i] - previous[i]), trusted});
                    close += trusted;
                }
            };
            for (std::size_t i = 0; i < ours.size(); ++i) {
                const auto [j, distance] = nearest_wanted(moved[i], limit);
                join(i, j, distance, ours[i].weight);
            }
            for (std::size_t j = 0; j < theirs.size(); ++j) {
                const auto [i, distance] = nearest_moved(wanted[j], limit);
                join(i, j, distance, theirs[j].weight);
            }
            closeness = close / total;
            model.fit(pairs, 2e-3F, clipped_from_);
        }
    }

private:
    float clipped_from_;
};

/// The change that matches each channel's quantiles. Unlike gains alone it has a contrast, but it follows the
/// content too.
Exposure exposure_by_quantiles(const std::vector<Cluster>& ours, const std::vector<Cluster>& theirs,
                               float clipped_from) {
    const auto quantile = [](const std::vector<Cluster>& clusters, float share) {
        Triple colour{};
        std::vector<WeightedValue> values(clusters.size());
        for (int c = 0; c < 3; ++c) {
            std::transform(clusters.begin(), clusters.end(), values.begin(), [c](const Cluster& cluster) {
                return WeightedValue{cluster.centre[c], cluster.weight};
            });
            colour[c] = weighted_quantile(values, share);
        }
        return colour;
    };
    std::vector<ColourPair> pairs;
    for (const float share : {0.1F, 0.25F, 0.4F, 0.6F, 0.75F, 0.9F}) {
        pairs.push_back({quantile(ours, share), quantile(theirs, share), 1});
    }
    return fit_exposure(pairs, clipped_from, true);
}

std::vector<Cluster> every_third(const std::vector<Cluster>& clusters) {
    std::vector<Cluster> fewer;
    for (std::size_t i = 0; i < clusters.size(); i += 3) {
        fewer.push_back(clusters[i]);
    }
    return fewer;
}

}  // namespace

ColourModel fit_to_nearest_colours(const SmallPicture& source, const SmallPicture& reference,
                                   const Exposure& exposure) {
    constexpr float wide = 0.06F, narrow = 0.025F;
    const std::vector<Cluster> ours = distinct_colours(source), theirs = distinct_colours(reference);
    Approach gains_alone(exposure, reference);
    gains_alone.advance(ours, theirs, 1, narrow);

    // Under a strong cast the best gains may pair the wrong things, such as sky with road. So a second start
    // is tried.
    const float clipped_from = std::min(source.clipped_from, reference.clipped_from);
    Approach from_gains(exposure, reference),
        from_quantiles(exposure_by_quantiles(ours, theirs, clipped_from), reference);
    for (Approach* each : {&from_gains, &from_quantiles}) {
        each->advance(every_third(ours), every_third(theirs), 5, wide);
    }
    Approach& best = from_quantiles.closeness > from_gains.closeness ? from_quantiles : from_gains;
    best.advance(ours, theirs, 5, wide);
    best.advance(ours, theirs, 8, narrow);
    // Where gains are the whole truth, the freer model would only follow the difference in content.
    return best.closeness > 1.07F * gains_alone.closeness ? best.model : ColourModel(exposure);
}

}  // namespace bromide::detail
