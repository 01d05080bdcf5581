#pragma once

#include <bromide/fit.h>

#include <functional>

#include "looks/sequences/quantile_curve.h"
#include "looks/sequences/shots.h"

// The look of one frame, from the frames around it.

namespace bromide::detail {

/// What is known of a frame. The pointers are null where it was not given.
struct FrameView {
    const FrameSummary* summary;
    const Colours* colours = nullptr;
    const Look* look = nullptr;
    const std::vector<QuantileCurve>* quantile_curves = nullptr;
};

/// The frames within a radius of one.
struct Window {
    std::vector<FrameView> frames;
    int centre;  ///< That frame's place in `frames`.
    int radius;
};

struct Neighbour {
    const FrameView* frame;
    double weight;  ///< Its line weight.
    double mean_weight;
};

/// The shots among the frames that `counts` allows to be neighbours.
Shots shots_in(const Window& window, const std::function<bool(const FrameView&)>& counts);

/// Some of the window's frames, with the weights that smooth them at its centre.
std::vector<Neighbour> weighed(const Window& window, std::vector<int> frames);

/// The weighted mean of the neighbours' looks.
Look mean_look(const std::vector<Neighbour>& neighbours);

Look smooth_look_in(const Window& window);
Look deflicker_in(const Window& window, const FitOptions& options);

}  // namespace bromide::detail
