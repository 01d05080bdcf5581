#include <bromide/colours.h>

#include <algorithm>
#include <map>
#include <utility>

#include "checks.h"
#include "looks/ranks.h"
#include "looks/thumbnail.h"
#include "looks/unit_scale.h"

namespace bromide {

namespace {

/// The same counts at `type`'s depth, which is no less, and with grey repeated in `channels`.
Histogram widened(const Histogram& levels, SampleType type, int channels) {
    Histogram wide(type, channels);
    const int step = (wide.bins() - 1) / (levels.bins() - 1);
    for (int c = 0; c < channels; ++c) {
        for (int bin = 0; bin < levels.bins(); ++bin) {
            wide.counts()(bin * step, c) = levels.count(bin, std::min(c, levels.channels() - 1));
        }
    }
    return wide;
}

/// Joins cells that lie close, so that pooling any number of pictures takes bounded memory.
std::vector<ColourCell> merged(const std::vector<ColourCell>& cells, const detail::UnitScale& scale) {
    std::map<std::array<int, 3>, ColourCell> lattice;
    for (const ColourCell& cell : cells) {
        const Colour place = scale(cell.colour);
        const auto slab = [&](int c) { return static_cast<int>(place[c] * 39.99F); };
        ColourCell& joined = lattice[{slab(0), slab(1), slab(2)}];
        joined.count += cell.count;
        for (int c = 0; c < 3; ++c) {
            joined.colour[c] += (cell.colour[c] - joined.colour[c]) * cell.count / joined.count;
        }
    }
    std::vector<ColourCell> fewer;
    fewer.reserve(lattice.size());
    for (const auto& [place, cell] : lattice) {
        fewer.push_back(cell);
    }
    return fewer;
}

/// The same with a whole pixel adding `weight` to the counts, which is a multiple of what it adds now.
Colours with_pixel_weight(Colours colours, int weight) {
    const int factor = weight / std::exchange(colours.pixel_weight, weight);
    if (factor == 1) {
        return colours;
    }
    const View<uint64_t> counts = colours.levels.counts();
    std::for_each_n(counts.data(), counts.width() * counts.height(),
                    [&](uint64_t& count) { count *= factor; });
    for (double& sum : colours.squared_differences) {
        sum *= factor;
    }
    for (ColourCell& cell : colours.cells) {
        cell.count *= static_cast<float>(factor);
    }
    for (detail::Ranks& values : colours.ranks) {
        std::for_each(values.begin(), values.end(), [&](ValueCount& value) { value.count *= factor; });
    }
    return colours;
}

bool has_pixels(const Colours& colours) {
    return colours.count() > 0 || std::any_of(colours.bands.begin(), colours.bands.end(), has_pixels);
}

}  // namespace

bool Colours::is_flat() const {
    if (!bands.empty()) {
        return std::all_of(bands.begin(), bands.end(), std::mem_fn(&Colours::is_flat));
    }
    if (!ranks.empty()) {
        return std::all_of(ranks.begin(), ranks.end(),
                           [&](const detail::Ranks& values) { return values.at(0).count == count(); });
    }
    for (int c = 0; c < levels.channels(); ++c) {
        const uint64_t* bins = levels.counts().row(c);
        if (*std::max_element(bins, bins + levels.bins()) != levels.total(c)) {
            return false;
        }
    }
    return true;
}

Colours Colours::in_colour() const {
    if (!is_grey()) {
        return *this;
    }
    Colours colours = *this;
    colours.levels = widened(levels, levels.sample_type(), 3);
    if (!ranks.empty()) {
        colours.ranks.assign(3, ranks[0]);
    }
    if (method == Method::distribution) {
        for (const auto& [grey, pixels] : detail::values_of(*this, 0)) {
            if (pixels > 0) {
                colours.cells.push_back({{grey, grey, grey}, static_cast<float>(pixels)});
            }
        }
    }
    return colours;
}

Colours& Colours::operator+=(const Colours& other) {
    if (!has_pixels(other)) {
        return *this;
    }
    if (!has_pixels(*this)) {
        return *this = other;
    }
    if (method != other.method) {
        detail::fail(ErrorCode::invalid_argument, "colours",
                     "cannot pool what was measured for different methods");
    }
    if (bands.size() != other.bands.size()) {
        detail::fail(ErrorCode::shape_mismatch, "colours",
                     "cannot pool pictures with different numbers of bands");
    }
    if (!bands.empty()) {
        for (std::size_t band = 0; band < bands.size(); ++band) {
            bands[band] += other.bands[band];
        }
        levels = bands[0].levels;
        pixel_weight = bands[0].pixel_weight;
        return *this;
    }

    const int weight = std::max(pixel_weight, other.pixel_weight);
    const Colours more = with_pixel_weight(is_grey() ? other : other.in_colour(), weight);
    *this = with_pixel_weight(is_grey() && !more.is_grey() ? in_colour() : std::move(*this), weight);
    if (!ranks.empty() || !more.ranks.empty()) {
        std::vector<detail::Ranks> both(levels.channels());
        for (int c = 0; c < levels.channels(); ++c) {
            both[c] = detail::pooled(detail::values_of(*this, c), detail::values_of(more, c));
        }
        ranks = std::move(both);
    }
    thumbnail = detail::pooled(thumbnail, more.thumbnail);
    const SampleType type = std::max(levels.sample_type(), more.levels.sample_type());
    levels = widened(levels, type, levels.channels()) + widened(more.levels, type, levels.channels());
    for (int c = 0; c < 3; ++c) {
        squared_differences[c] += more.squared_differences[c];
    }
    cells.insert(cells.end(), more.cells.begin(), more.cells.end());
    if (cells.size() > 1 << 16) {
        cells = merged(cells, detail::UnitScale(*this));
    }
    return *this;
}

}  // namespace bromide
