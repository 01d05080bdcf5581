#include "looks/point_curve.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "checks.h"
#include "looks/float_cells.h"
#include "pipeline_call.h"

namespace bromide {

using detail::fail;

namespace {

constexpr std::string_view op = "look";

void require_points(const PointCurve& curve) {
    if (curve.inputs.empty() || curve.inputs.size() != curve.outputs.size()) {
        fail(ErrorCode::shape_mismatch, op, "a PointCurve has ", curve.inputs.size(), " inputs and ",
             curve.outputs.size(), " outputs");
    }
}

struct Line {
    float input;
    float output;
    double slope;
};

/// The curve's line for the samples that are at or beyond its first `reached` points.
Line line_after(const PointCurve& curve, std::size_t reached) {
    const std::size_t count = curve.inputs.size();
    const bool beyond = reached == 0 || reached == count;
    const std::size_t from = beyond ? 0 : reached - 1, to = beyond ? count - 1 : reached;
    const double run = static_cast<double>(curve.inputs[to]) - curve.inputs[from];
    const double rise = static_cast<double>(curve.outputs[to]) - curve.outputs[from];
    const std::size_t anchor = reached == 0 ? 0 : reached - 1;
    return {curve.inputs[anchor], curve.outputs[anchor], run > 0 ? rise / run : 1};
}

/// Cuts the spans that have points. A cell has one line, so it should start at a point or hold none. Where
/// points are not on round keys, cells are made 2^fineness times narrower than the least gap between them.
std::vector<detail::CutSpan> cuts_for(const std::vector<uint32_t>& keys, int fineness) {
    std::vector<detail::CutSpan> cuts;
    for (std::size_t first = 0, end = 0; first < keys.size(); first = end) {
        uint32_t low_bits = 1 << 16, least_gap = 1 << 16;
        for (end = first; end < keys.size() && keys[end] >> 16 == keys[first] >> 16; ++end) {
            low_bits |= keys[end];
            if (end + 1 < keys.size() && keys[end + 1] != keys[end]) {
                least_gap = std::min(least_gap, keys[end + 1] - keys[end]);
            }
        }
        const int shift = std::max(__builtin_ctz(low_bits), std::ilogb(least_gap) - fineness);
        cuts.push_back(detail::CutSpan::whole(keys[first] >> 16, std::min(shift, 16)));
    }
    return cuts;
}

detail::FloatCells cells_for(const std::vector<uint32_t>& keys, uint32_t first_number) {
    constexpr uint64_t most_cells = 1 << 18;
    for (int fineness = 6;; --fineness) {
        const std::vector<detail::CutSpan> cuts = cuts_for(keys, fineness);
        const auto add_cells = [](uint64_t sum, const detail::CutSpan& cut) {
            return sum + cut.cell_count();
        };
        if (std::accumulate(cuts.begin(), cuts.end(), uint64_t{0}, add_cells) <= most_cells) {
            return detail::FloatCells(cuts, first_number);
        }
    }
}

/// Adds four floats for each of the curve's cells to `lines`.
detail::FloatCells bake_curve(const PointCurve& curve, std::vector<float>& lines) {
    std::vector<uint32_t> keys(curve.inputs.size());
    std::transform(curve.inputs.begin(), curve.inputs.end(), keys.begin(), detail::key_of);
    detail::FloatCells cells = cells_for(keys, static_cast<uint32_t>(lines.size() / 4));
    const std::vector<uint32_t>& starts = cells.first_keys();
    std::size_t reached = 0;
    for (std::size_t cell = 0; cell < starts.size(); ++cell) {
        while (reached < keys.size() && (cell + 1 == starts.size() || keys[reached] < starts[cell + 1])) {
            ++reached;
        }
        const Line line = line_after(curve, reached);
        constexpr double steepest = 1e30;
        lines.insert(lines.end(), {line.input, line.output,
                                   static_cast<float>(std::clamp(line.slope, -steepest, steepest)), 0});
    }
    return cells;
}

}  // namespace

double PointCurve::operator()(double sample) const {
    require_points(*this);
    if (!std::isfinite(sample)) {
        return sample;
    }
    const Line line =
        line_after(*this, std::upper_bound(inputs.begin(), inputs.end(), sample) - inputs.begin());
    return line.output + (sample - line.input) * line.slope;
}

namespace detail {

void require_valid(const PointCurve& curve) {
    require_points(curve);
    for (std::size_t i = 0; i < curve.inputs.size(); ++i) {
        if (!std::isfinite(curve.inputs[i]) || !std::isfinite(curve.outputs[i])) {
            fail(ErrorCode::invalid_argument, op, "a PointCurve's point ", i, " is not finite");
        }
        if (i > 0 && curve.inputs[i] < curve.inputs[i - 1]) {
            fail(ErrorCode::invalid_argument, op, "a PointCurve's input ", i, " is below the one before it");
        }
    }
}

BakedPoints::BakedPoints(const std::vector<PointCurve>& curves, int channels, const Device& device) {
    std::vector<float> lines;
    std::vector<FloatCells> cells;
    cells.reserve(max_channels);
    for (int c = 0; c < (channels < 3 ? 1 : 3); ++c) {
        cells.push_back(bake_curve(curves[c], lines));
    }
    cells.push_back(bake_curve({{0}, {0}}, lines));
    spans_ = FloatCells::table(cells, device);
    lines_ = {View<const float>(lines.data(), static_cast<int>(lines.size()), 1), device};
}

PipelineCall& BakedPoints::pass(PipelineCall& call) const {
    return call.input("spans", spans_.view().raw()).whole_input("lines", lines_.view().raw());
}

}  // namespace detail
}  // namespace bromide
