// `histogram` for pixels of any layout. It sees samples in the pixels' own encoding.

#include <bromide/histogram.h>

#include <algorithm>

#include "looks/selection.h"
#include "ops/count.h"

namespace bromide {

using namespace detail;

namespace {

constexpr std::string_view op = "histogram";

/// Visits the pixels as working ones, a band at a time, each with the mask of those that count.
template <class Visit>
void for_each_band(const RawPixels& pixels, const OptionalMask& mask, const Visit& visit) {
    const PixelFormat working = working_format(pixels.format);
    Scratch converted, visible;
    for (const Band& band : bands_of(shape_of(pixels), 0, counting_bands)) {
        const WorkingPixels rows = to_working(rows_of(pixels, band), working, {}, converted);
        std::optional<RawView> chosen = rows_of(mask, band);
        if (has_alpha(working)) {
            const RawView both = visible.like(rows.view, SampleType::uint8, 1);
            choose_pixels(rows, chosen, false, both);
            chosen = both;
        }
        visit(rows.view, chosen ? &*chosen : nullptr);
    }
}

/// For pixels that are not taken by bands. Ranges are given for floats alone.
void count_colours(const RawPixels& pixels, const OptionalMask& mask, const std::vector<Range>& ranges,
                   View<uint64_t> counts) {
    Scratch scratch;
    for_each_band(pixels, mask, [&](const RawView& view, const RawView* chosen) {
        std::vector<Range> with_alpha = ranges;
        with_alpha.resize(view.channels);
        const Histogram part =
            !ranges.empty() ? float_histogram(view, chosen, counts.width(), with_alpha)
            : pixels.format.type == SampleType::int16
                ? detail::histogram(int16_as_uint16(view, scratch), SampleType::uint16, chosen, {})
                : detail::histogram(view, pixels.format.type, chosen, {});
        for (int c = 0; c < counts.height(); ++c) {
            std::transform(counts.row(c), counts.row(c) + counts.width(), part.counts().row(c), counts.row(c),
                           std::plus());
        }
    });
}

std::vector<Range> ranges_of(const RawPixels& pixels, const OptionalMask& mask) {
    FiniteRanges found;
    for_each_band(pixels, mask, [&](const RawView& view, const RawView* chosen) { found.add(view, chosen); });
    return found.of_channels(pixels.format.colour_count());
}

}  // namespace

Histogram histogram(ConstPixelView pixels, const OptionalMask& mask, const FloatBins& bins) {
    const RawPixels stored = as_stored(pixels.raw());
    require_mask(op, mask, stored);
    const int colours = stored.format.colour_count(),
              at_once = is_taken_by_bands(stored.format) ? 1 : colours;
    const auto group = [&](int first) { return at_once == colours ? stored : band_of(stored, first); };

    std::vector<Range> ranges;
    const bool is_float = facts_of(stored.format.type).is_float;
    for (int first = 0; is_float && first < colours; first += at_once) {
        const std::vector<Range> more = bins.range || stored.empty()
                                            ? std::vector(at_once, bins.range.value_or(Range()))
                                            : ranges_of(group(first), mask);
        ranges.insert(ranges.end(), more.begin(), more.end());
    }
    Histogram result = is_float ? Histogram(bins.count, ranges) : Histogram(stored.format.type, colours);
    for (int first = 0; !stored.empty() && first < colours; first += at_once) {
        count_colours(
            group(first), mask,
            is_float ? std::vector(ranges.begin() + first, ranges.begin() + first + at_once) : ranges,
            result.counts().region({0, first, result.bins(), at_once}));
    }
    return result;
}

}  // namespace bromide
