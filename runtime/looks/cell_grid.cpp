#include "looks/cell_grid.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "looks/point_curve.h"
#include "looks/unit_scale.h"

namespace bromide::detail {

namespace {

constexpr int slabs = CellGrid::slabs;

/// A slab for each level. Slabs are thinner where pixels are many, by the cube root that makes the squared
/// error least, so that a dark picture is not crowded into a few cells.
std::vector<int> slabs_of(const Histogram& levels, int channel) {
    const uint64_t* counts = levels.counts().row(channel);
    const bool one_each = levels.bins() - std::count(counts, counts + levels.bins(), 0) <= slabs;
    std::vector<double> widths(levels.bins());
    std::transform(counts, counts + levels.bins(), widths.begin(), [&](uint64_t count) {
        return count == 0 ? 0 : one_each ? 1 : std::cbrt(count);
    });
    const double total = std::accumulate(widths.begin(), widths.end(), 0.0);
    std::vector<int> slab_of;
    double before = 0;
    for (double width : widths) {
        slab_of.push_back(std::min(static_cast<int>((before + width / 2) / total * slabs), slabs - 1));
        before += width;
    }
    return slab_of;
}

}  // namespace

CellGrid::CellGrid(const Histogram& levels) : parts_(levels.bins(), 3) {
    for (int c = 0, stride = 1; c < 3; ++c, stride *= slabs) {
        std::array<double, slabs> sums{}, totals{};
        const std::vector<int> slab_of = slabs_of(levels, c);
        const uint64_t* counts = levels.counts().row(c);
        for (int level = 0; level < levels.bins(); ++level) {
            const int slab = slab_of[level];
            parts_(level, c) = static_cast<uint16_t>(slab * stride);
            totals[slab] += static_cast<double>(counts[level]);
            sums[slab] += static_cast<double>(counts[level]) * level / full_scale(levels.sample_type());
        }
        for (int slab = 0; slab < slabs; ++slab) {
            centres_[c][slab] = totals[slab] > 0 ? static_cast<float>(sums[slab] / totals[slab]) : 0;
        }
    }
}

CellGrid::CellGrid(const Colours& ranked, const Histogram& codes,
                   const std::vector<std::vector<float>>& values)
    : parts_(codes.bins(), 3) {
    // The slabs are cut as for a picture of 10 bits, made by spreading the values over 0..1.
    const PointCurve to_unit = UnitScale(ranked).to_unit, from_unit = inverse_of(to_unit);
    const auto level_of = [&](int code, int c) {
        return 64 * static_cast<int>(std::lround(std::clamp(to_unit(values[c][code]), 0.0, 1.0) * 1023));
    };
    const auto for_each_code = [&](const auto& visit) {
        for (int c = 0; c < 3; ++c) {
            for (int code = 0; code < codes.bins(); ++code) {
                if (codes.count(code, c) > 0) {
                    visit(code, c);
                }
            }
        }
    };
    Histogram levels(SampleType::uint16, 3);
    for_each_code([&](int code, int c) { levels.counts()(level_of(code, c), c) += codes.count(code, c); });
    const CellGrid of_levels(levels);
    for_each_code([&](int code, int c) { parts_(code, c) = of_levels.parts_(level_of(code, c), c); });
    for (int c = 0; c < 3; ++c) {
        std::transform(
            of_levels.centres_[c].begin(), of_levels.centres_[c].end(), centres_[c].begin(),
            [&](float centre) { return static_cast<float>(from_unit(centre * 65535.0 / (64 * 1023))); });
    }
}

std::vector<ColourCell> CellGrid::cells(const Histogram& counts) const {
    std::vector<ColourCell> occupied;
    const uint64_t* in_cell = counts.counts().row(0);
    for (int cell = 0; cell < slabs * slabs * slabs; ++cell) {
        if (const uint64_t count = in_cell[cell]; count > 0) {
            occupied.push_back({{centres_[0][cell % slabs], centres_[1][cell / slabs % slabs],
                                 centres_[2][cell / slabs / slabs]},
                                static_cast<float>(count)});
        }
    }
    return occupied;
}

}  // namespace bromide::detail
