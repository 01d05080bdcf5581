#include "looks/sequences/shots.h"

namespace bromide::detail {

namespace {

struct Difference {
    float shape;  ///< Of what they show, whatever its exposure. Unlike photos are mostly over 0.1 apart.
    float level;  ///< Of exposure or white balance, as the logarithm of a ratio of values. A stop is 0.32.
};

/// Beyond these, frames differ however much the sequence flickers.
constexpr Difference always_unlike{0.25F, 1.2F};

/// Within these, frames are alike however steady the sequence is. A time-lapse may change its ISO by a stop.
constexpr Difference always_alike{0.04F, 0.4F};

Difference difference_between(const FrameSummary& a, const FrameSummary& b) {
    if (a.is_tracked && b.is_tracked) {
        if (a.track.shot != b.track.shot) {
            return {HUGE_VALF, HUGE_VALF};
        }
        return {0, static_cast<float>((b.track.exposure - a.track.exposure).size() / 2.2)};
    }
    // Values are counted from a little below black, so that the noise of a dark channel is no great change.
    constexpr int last = FrameSummary::quantile_count - 1;
    const float top = std::max(largest_of(a.quantiles[last]), largest_of(b.quantiles[last]));
    const float bottom = std::min({smallest_of(a.quantiles.front()), smallest_of(b.quantiles.front()), 0.0F});
    const float origin = bottom - 0.05F * (top - bottom) - 1e-20F;
    float shape = 0;
    Triple log_gains{};
    for (int c = 0; c < 3; ++c) {
        // Where either frame is clipped, a gain would look like a change of shape.
        const auto is_clipped = [&](const FrameSummary& frame, int i) { return frame.quantiles[i][c] == 1; };
        int count = FrameSummary::quantile_count;
        while (count > FrameSummary::quantile_count / 2 &&
               (is_clipped(a, count - 1) || is_clipped(b, count - 1))) {
            --count;
        }
        double our_sum = 0, their_sum = 0;
        for (int i = 0; i < count; ++i) {
            our_sum += a.quantiles[i][c] - origin;
            their_sum += b.quantiles[i][c] - origin;
        }
        for (int i = 0; i < count; ++i) {
            shape += static_cast<float>(
                std::abs((a.quantiles[i][c] - origin) / our_sum - (b.quantiles[i][c] - origin) / their_sum) /
                3);
        }
        log_gains[c] = static_cast<float>(std::log(their_sum / our_sum));
    }
    const float most = largest_of(log_gains), least = smallest_of(log_gains);
    return {shape, std::max({most, -least, most - least})};
}

float limit_from(std::vector<float> steps, float least, float most) {
    if (steps.empty()) {
        return most;
    }
    const auto median = steps.begin() + static_cast<std::ptrdiff_t>(steps.size() - 1) / 2;
    std::nth_element(steps.begin(), median, steps.end());
    return std::clamp(5 * *median, least, most);
}

}  // namespace

// What counts as a jump depends on how much the frames around usually differ.
Shots::Shots(std::vector<const FrameSummary*> frames)
    : frames_(std::move(frames)), is_flash_(frames_.size()) {
    std::vector<std::size_t> present;
    std::vector<float> shapes, levels;
    for (std::size_t i = 0; i < frames_.size(); ++i) {
        if (frames_[i] == nullptr) {
            continue;
        }
        if (!present.empty()) {
            const Difference step = difference_between(*frames_[present.back()], *frames_[i]);
            shapes.push_back(step.shape);
            levels.push_back(step.level);
        }
        present.push_back(i);
    }
    shape_limit_ = limit_from(std::move(shapes), always_alike.shape, always_unlike.shape);
    level_limit_ = limit_from(levels, always_alike.level, always_unlike.level);

    // A flash may be just within the limit on one side and beyond it on the other, which would look like a
    // cut.
    for (std::size_t i = 1; i < levels.size(); ++i) {
        const float jump = std::min(levels[i - 1], levels[i]);
        is_flash_[present[i]] =
            jump > 0.6F * level_limit_ &&
            difference_between(*frames_[present[i - 1]], *frames_[present[i + 1]]).level < jump / 2;
    }
}

bool Shots::continues(int a, int b) const {
    const Difference difference = difference_between(*frames_[a], *frames_[b]);
    return !is_flash_[a] && !is_flash_[b] && difference.shape <= shape_limit_ &&
           difference.level <= level_limit_;
}

std::vector<int> Shots::neighbours_of(int frame) const {
    std::vector<int> found{frame};
    for (const int way : {-1, 1}) {
        int last = frame, odd = 0;
        for (int i = frame + way; i >= 0 && i < static_cast<int>(frames_.size()) && odd <= most_odd_frames;
             i += way) {
            if (frames_[i] == nullptr) {
                continue;
            }
            if (continues(last, i)) {
                found.push_back(i);
                last = i;
                odd = 0;
            } else {
                ++odd;
            }
        }
    }
    std::sort(found.begin(), found.end());
    return found;
}

std::vector<int> Shots::models_for(int frame) const {
    std::vector<int> own = neighbours_of(frame);
    if (own.size() > most_odd_frames) {
        return own;
    }
    for (int distance = 1; distance <= most_odd_frames; ++distance) {
        for (const int other : {frame - distance, frame + distance}) {
            if (other < 0 || other >= static_cast<int>(frames_.size()) || frames_[other] == nullptr ||
                difference_between(*frames_[frame], *frames_[other]).shape > shape_limit_) {
                continue;
            }
            if (std::vector<int> around = neighbours_of(other); around.size() >= 2 * own.size()) {
                return around;
            }
        }
    }
    return own;
}

}  // namespace bromide::detail
