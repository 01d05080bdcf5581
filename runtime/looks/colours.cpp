#include <bromide/colours.h>

#include <algorithm>
#include <map>

#include "checks.h"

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
std::vector<ColourCell> merged(const std::vector<ColourCell>& cells) {
    std::map<std::array<int, 3>, ColourCell> lattice;
    for (const ColourCell& cell : cells) {
        const auto slab = [&](int c) { return static_cast<int>(cell.colour[c] * 39.99F); };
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

}  // namespace

bool Colours::is_flat() const {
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
    Colours colours{method, widened(levels, levels.sample_type(), 3), {}, {}};
    for (int bin = 0; method == Method::distribution && bin < levels.bins(); ++bin) {
        if (const uint64_t pixels = levels.count(bin); pixels > 0) {
            const auto grey = static_cast<float>(bin / full_scale(levels.sample_type()));
            colours.cells.push_back({{grey, grey, grey}, static_cast<float>(pixels)});
        }
    }
    return colours;
}

Colours& Colours::operator+=(const Colours& other) {
    if (other.count() == 0) {
        return *this;
    }
    if (count() == 0) {
        return *this = other;
    }
    if (method != other.method) {
        detail::fail(ErrorCode::invalid_argument, "colours",
                     "cannot pool what was measured for different methods");
    }
    if (is_grey() && !other.is_grey()) {
        *this = in_colour();
    }
    const Colours more = is_grey() ? other : other.in_colour();
    const SampleType type = std::max(levels.sample_type(), more.levels.sample_type());
    levels = widened(levels, type, levels.channels()) + widened(more.levels, type, levels.channels());
    for (int c = 0; c < 3; ++c) {
        squared_differences[c] += more.squared_differences[c];
    }
    cells.insert(cells.end(), more.cells.begin(), more.cells.end());
    if (cells.size() > 1 << 16) {
        cells = merged(cells);
    }
    return *this;
}

}  // namespace bromide
