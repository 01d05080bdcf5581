#include "looks/methods/shared_colours.h"

#include "looks/methods/clusters.h"

namespace bromide::detail {

namespace {

// A gain is a shift in the logarithm of light. The axes there are exposure, red less green, and blue less
// green.
constexpr Triple log_cell{0.16F, 0.08F, 0.08F, 1};
constexpr int reach = 32;  ///< The largest shift that is tried, in cells.
constexpr int shifts = 2 * reach + 1;

std::vector<Cluster> log_colours(const SmallPicture& picture) {
    std::vector<Cluster> usable, all;
    for (const std::size_t i : sampled(picture.weights, 12000)) {
        const Triple colour = picture.colours[i];
        const Triple logs =
            each_of(colour, [](float value) { return std::log(light_of(std::max(value, 0.01F))); });
        const Triple axes{(logs[0] + logs[1] + logs[2]) / 3, logs[0] - logs[1], logs[2] - logs[1], 0};
        all.push_back({axes / log_cell, picture.weights[i]});
        if (smallest_of(colour) > 0.03F && largest_of(colour) < picture.clipped_from) {
            usable.push_back(all.back());
        }
    }
    return clustered(usable.size() > all.size() / 20 ? usable : all, 1500);
}

/// Each two clusters vote for the shift between them. Returns the shift with the most votes around it.
Triple commonest_shift(std::vector<Cluster> ours, std::vector<Cluster> theirs) {
    // The heaviest are enough to find the peak, and the votes cost the square of their number.
    constexpr std::size_t most_voters = 700;
    ours.resize(std::min(ours.size(), most_voters));
    theirs.resize(std::min(theirs.size(), most_voters));
    std::vector<float> votes(shifts * shifts * shifts);
    for (const Cluster& from : ours) {
        const Triple origin = all_three(reach + 0.5F) - from.centre;
        for (const Cluster& to : theirs) {
            const Triple place = to.centre + origin;
            if (smallest_of(place) >= 0 && largest_of(place) < shifts) {
                votes[(static_cast<int>(place[0]) * shifts + static_cast<int>(place[1])) * shifts +
                      static_cast<int>(place[2])] += from.weight * to.weight;
            }
        }
    }
    std::vector<float> sums(votes.size());
    for (const std::size_t stride : {1, shifts, shifts * shifts}) {
        for (std::size_t i = stride; i + stride < votes.size(); ++i) {
            sums[i] = votes[i] + 0.4F * (votes[i - stride] + votes[i + stride]);
        }
        votes.swap(sums);
    }
    Triple best{};
    float most = 0;
    for (int i = 0; i < shifts * shifts * shifts; ++i) {
        if (votes[i] > most) {
            const int exposure = i / (shifts * shifts), redness = i / shifts % shifts, blueness = i % shifts;
            const Triple shift = Triple{static_cast<float>(exposure), static_cast<float>(redness),
                                        static_cast<float>(blueness), 0} -
                                 all_three(reach);
            // A large change must be better supported than a small one: a sky also overlaps a shadow.
            if (const float support = votes[i] / (1 + inner(shift, shift) / squared(24)); support > most) {
                most = support;
                best = shift;
            }
        }
    }
    return best;
}

/// The gaps of under `limit` between a shifted cluster of ours and one of theirs, weighted by both.
std::vector<Cluster> near_gaps(const std::vector<Cluster>& ours, std::vector<Cluster> theirs, Triple shift,
                               float limit) {
    const auto is_darker = [](const Cluster& a, const Cluster& b) { return a.centre[0] < b.centre[0]; };
    std::stable_sort(theirs.begin(), theirs.end(), is_darker);
    std::vector<Cluster> gaps;
    for (const Cluster& from : ours) {
        const Triple moved = from.centre + shift;
        auto to = std::lower_bound(theirs.begin(), theirs.end(), Cluster{moved - limit, 0}, is_darker);
        for (; to != theirs.end() && to->centre[0] < moved[0] + limit; ++to) {
            if (const Triple gap = to->centre - moved; inner(gap, gap) < limit * limit) {
                gaps.push_back({gap, from.weight * to->weight});
            }
        }
    }
    return gaps;
}

constexpr float blur_radius = 1.6F;  ///< In cells.

/// The blurred gaps' total weight around `place`, and their mean.
Cluster gathered(const std::vector<Cluster>& gaps, Triple place) {
    Cluster sum{Triple{}, 1e-12F};
    for (const auto& [gap, weight] : gaps) {
        const float share = weight * trust_in(inner(gap - place, gap - place), blur_radius);
        sum.centre += share * (gap - place);
        sum.weight += share;
    }
    return {place + sum.centre / sum.weight, sum.weight};
}

float self_overlap(const std::vector<Cluster>& clusters) {
    return gathered(near_gaps(clusters, clusters, Triple{}, blur_radius), Triple{}).weight;
}

}  // namespace

Overlap best_overlap(const SmallPicture& source, const SmallPicture& reference) {
    const std::vector<Cluster> ours = log_colours(source), theirs = log_colours(reference);
    const Triple rough = commonest_shift(ours, theirs);
    const std::vector<Cluster> gaps = near_gaps(ours, theirs, rough, blur_radius + 1);
    Cluster peak{Triple{}, 0};
    for (int step = 0; step < 24; ++step) {
        const Triple before = peak.centre;
        peak = gathered(gaps, before);
        if (inner(peak.centre - before, peak.centre - before) < squared(0.005F)) {
            break;
        }
    }

    const Triple shift = (rough + peak.centre) * log_cell;
    const float green = shift[0] - (shift[1] + shift[2]) / 3;
    // The number of equally full clusters that would weigh as much.
    const auto count_of = [](const std::vector<Cluster>& clusters) {
        float sum = 0;
        for (const Cluster& cluster : clusters) {
            sum += cluster.weight;
        }
        return sum * sum;
    };
    return {{{green + shift[1], green, green + shift[2]}},
            peak.weight / std::sqrt(self_overlap(ours) * self_overlap(theirs)),
            std::min(count_of(ours), count_of(theirs)) > 60};
}

}  // namespace bromide::detail
