#include "looks/sequences/window.h"

#include <cmath>

#include "looks/sequences/average.h"

namespace bromide::detail {

namespace {

/// For frames at these distances, the weights of a mean under a raised cosine.
std::vector<double> mean_weights(const std::vector<int>& distances, int radius) {
    std::vector<double> weights;
    double total = 0;
    for (const int distance : distances) {
        total += weights.emplace_back(1 + std::cos(3.141592653589793 * distance / (radius + 1.0)));
    }
    for (double& weight : weights) {
        weight /= total;
    }
    return weights;
}

/// For frames at these distances, the weights that fit a straight line under a raised cosine, and read it at
/// distance 0. A plain weighted mean would bend a drift at the ends of a shot.
std::vector<double> line_weights(const std::vector<int>& distances, int radius) {
    std::vector<double> weights = mean_weights(distances, radius);
    double first = 0, second = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        first += weights[i] * distances[i];
        second += weights[i] * distances[i] * distances[i];
    }
    for (std::size_t i = 0; weights.size() > 1 && i < weights.size(); ++i) {
        weights[i] *= (second - first * distances[i]) / (second - first * first);
    }
    return weights;
}

}  // namespace

Shots shots_in(const Window& window, const std::function<bool(const FrameView&)>& counts) {
    std::vector<const FrameSummary*> summaries;
    summaries.reserve(window.frames.size());
    for (const FrameView& frame : window.frames) {
        summaries.push_back(counts(frame) ? frame.summary : nullptr);
    }
    return Shots(std::move(summaries));
}

std::vector<Neighbour> weighed(const Window& window, std::vector<int> frames) {
    for (int& frame : frames) {
        frame -= window.centre;
    }
    const std::vector<double> weights = line_weights(frames, window.radius),
                              means = mean_weights(frames, window.radius);
    std::vector<Neighbour> neighbours;
    neighbours.reserve(frames.size());
    for (std::size_t i = 0; i < frames.size(); ++i) {
        neighbours.push_back({&window.frames[window.centre + frames[i]], weights[i], means[i]});
    }
    return neighbours;
}

Look mean_look(const std::vector<Neighbour>& neighbours) {
    std::vector<WeightedLook> looks;
    looks.reserve(neighbours.size());
    for (const Neighbour& neighbour : neighbours) {
        looks.push_back({neighbour.frame->look, neighbour.weight});
    }
    return average(looks);
}

Look smooth_look_in(const Window& window) {
    const auto counts = [](const FrameView& frame) {
        return frame.look != nullptr && !frame.summary->is_black_or_white();
    };
    if (window.frames[window.centre].summary->is_black_or_white() &&
        !window.frames[window.centre].summary->is_empty) {
        return {};
    }
    // A frame with no look of its own goes with the shot of the nearest that has one.
    for (int distance = 0; distance < static_cast<int>(window.frames.size()); ++distance) {
        for (const int frame : {window.centre - distance, window.centre + distance}) {
            if (frame >= 0 && frame < static_cast<int>(window.frames.size()) &&
                counts(window.frames[frame])) {
                return mean_look(weighed(window, shots_in(window, counts).neighbours_of(frame)));
            }
        }
    }
    return {};
}

}  // namespace bromide::detail
