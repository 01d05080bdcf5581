#include <bromide/fit.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "checks.h"
#include "devices/parallel_loop.h"
#include "looks/methods.h"
#include "looks/sequences/frame_tracker.h"
#include "looks/sequences/window.h"

namespace bromide {

using detail::FrameSummary;
using detail::FrameView;
using detail::Window;

namespace {

/// The frames within `radius` of `frame`, as a half-open range.
std::pair<int, int> frames_around(std::string_view op, std::size_t count, int frame, int radius) {
    if (frame < 0 || static_cast<std::size_t>(frame) >= count || radius < 0) {
        detail::fail(ErrorCode::invalid_argument, op, "there is no frame ", frame, " with a radius of ",
                     radius, " among ", count);
    }
    return {std::max(frame - radius, 0), frame + 1 + std::min(radius, static_cast<int>(count) - 1 - frame)};
}

bool is_matched_by_deep_levels(const Colours& frame, const FitOptions& options) {
    const bool by_levels =
        frame.method == Method::histogram || (frame.method == Method::distribution && frame.is_grey());
    return by_levels && frame.levels.bins() > 256 && frame.ranks.empty() && frame.bands.empty() &&
           !options.max_slope;
}

/// A window over a vector. `summaries` is filled, and must outlive it.
Window window_over(std::string_view op, const std::vector<Colours>& frames, int frame, int radius,
                   std::vector<FrameSummary>& summaries) {
    const auto [begin, end] = frames_around(op, frames.size(), frame, radius);
    detail::FrameTracker tracker;
    summaries.reserve(end - begin);
    Window window{{}, frame - begin, radius};
    for (int i = begin; i < end; ++i) {
        window.frames.push_back({&summaries.emplace_back(tracker.summarise(frames[i])), &frames[i]});
    }
    return window;
}

}  // namespace

class SequenceWindow::Frames {
public:
    struct Frame {
        FrameSummary summary;
        std::optional<Colours> colours{};
        std::optional<Look> look{};
        std::vector<detail::QuantileCurve> quantile_curves{};
    };

    int radius;
    FitOptions options;
    detail::FrameTracker tracker{};
    std::deque<Frame> kept{};
    int forgotten = 0;

    Window around(std::string_view op, int frame) const {
        const auto [begin, end] = frames_around(op, forgotten + kept.size(), frame, radius);
        if (begin < forgotten) {
            detail::fail(ErrorCode::invalid_argument, op, "the neighbours of frame ", frame,
                         " have been forgotten");
        }
        Window window{{}, frame - begin, radius};
        for (int i = begin; i < end; ++i) {
            const Frame& each = kept[i - forgotten];
            window.frames.push_back({&each.summary, each.colours ? &*each.colours : nullptr,
                                     each.look ? &*each.look : nullptr,
                                     each.quantile_curves.empty() ? nullptr : &each.quantile_curves});
        }
        return window;
    }
};

SequenceWindow::SequenceWindow(int radius, const FitOptions& options)
    : frames_(std::make_unique<Frames>(Frames{radius, options})) {
    if (radius < 0) {
        detail::fail(ErrorCode::invalid_argument, "sequence", "the radius is ", radius,
                     ", and must not be negative");
    }
    detail::require_valid("deflicker", options);
}

SequenceWindow::SequenceWindow(SequenceWindow&& other) noexcept = default;
SequenceWindow& SequenceWindow::operator=(SequenceWindow&& other) noexcept = default;
SequenceWindow::~SequenceWindow() = default;

void SequenceWindow::add(Colours frame) {
    Frames::Frame added{frames_->tracker.summarise(frame)};
    if (!added.summary.is_flat && !added.summary.is_tracked) {
        if (is_matched_by_deep_levels(frame, frames_->options)) {
            added.quantile_curves.resize(frame.levels.channels());
            detail::for_each_in_parallel(frame.levels.channels(), [&](int c) {
                added.quantile_curves[c] = {frame.levels, c};
            });
        }
        added.colours = std::move(frame);
    }
    frames_->kept.push_back(std::move(added));
}

void SequenceWindow::add(const Colours& frame, std::optional<Look> look) {
    if (look) {
        validate(*look);
    }
    frames_->kept.push_back({frames_->tracker.summarise(frame), {}, std::move(look)});
}

int SequenceWindow::size() const {
    return frames_->forgotten + static_cast<int>(frames_->kept.size());
}

void SequenceWindow::forget_before(int frame) {
    for (; !frames_->kept.empty() && frames_->forgotten < static_cast<int64_t>(frame) - frames_->radius;
         ++frames_->forgotten) {
        frames_->kept.pop_front();
    }
}

Look SequenceWindow::deflicker(int frame) const {
    return deflicker_in(frames_->around("deflicker", frame), frames_->options);
}

Look SequenceWindow::smooth_look(int frame) const {
    return smooth_look_in(frames_->around("smooth_look", frame));
}

Look deflicker(const std::vector<Colours>& frames, int frame, int radius, const FitOptions& options) {
    detail::require_valid("deflicker", options);
    std::vector<FrameSummary> summaries;
    return deflicker_in(window_over("deflicker", frames, frame, radius, summaries), options);
}

Look smooth_look(const std::vector<std::optional<Look>>& looks, const std::vector<Colours>& frames, int frame,
                 int radius) {
    if (looks.size() != frames.size()) {
        detail::fail(ErrorCode::shape_mismatch, "smooth_look", "there are ", looks.size(), " looks for ",
                     frames.size(), " frames");
    }
    std::vector<FrameSummary> summaries;
    Window window = window_over("smooth_look", frames, frame, radius, summaries);
    for (int i = 0; i < static_cast<int>(window.frames.size()); ++i) {
        if (const std::optional<Look>& look = looks[frame - window.centre + i]) {
            validate(*look);
            window.frames[i].look = &*look;
        }
    }
    return smooth_look_in(window);
}

Look smooth_look(const std::vector<std::optional<Look>>& looks, int frame, int radius) {
    const auto [begin, end] = frames_around("smooth_look", looks.size(), frame, radius);
    Window window{std::vector<FrameView>(end - begin, {nullptr}), frame - begin, radius};
    std::vector<int> neighbours;
    for (int i = begin; i < end; ++i) {
        if (const std::optional<Look>& look = looks[i]) {
            validate(*look);
            window.frames[i - begin].look = &*look;
            neighbours.push_back(i - begin);
        }
    }
    return mean_look(weighed(window, neighbours));
}

}  // namespace bromide
