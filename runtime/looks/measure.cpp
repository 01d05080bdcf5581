#include <bromide/channels.h>
#include <bromide/colours.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "checks.h"
#include "looks/masks.h"
#include "looks/moments.h"
#include "ops/windows.h"
#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/channel_differences.h"
#include "pipelines/colour_cells.h"
#include "pipelines/measured_pixels.h"

namespace bromide::detail {

namespace {

constexpr std::string_view op = "measure";

/// The most along each axis for which a cell's number is a uint16.
constexpr int slabs = 40;

/// An integer image, and the pixels of it that count.
struct Subject {
    RawView image;
    SampleType type;
    std::optional<RawView> mask;
};

/// The histogram of what `pipeline` makes of the subject, given the rest of its arguments.
Histogram count_keys(const Subject& subject, std::string_view pipeline, int channels,
                     const std::function<void(PipelineCall&)>& pass) {
    const RawView& image = subject.image;
    const std::vector<Band> bands = bands_of(image, 0, 8);
    BandScratch scratch(bands);
    Histogram total(SampleType::uint16, channels);
    for (const Band& band : bands) {
        RawView shape = band.rows_of(image);
        shape.channels = channels;
        const RawView keys = scratch.like(shape, SampleType::uint16);
        PipelineCall call({pipeline, subject.type, SampleType::uint16, image.channels}, image.device);
        pass(call.input(band.rows_of(image)));
        call.output(keys).run();
        const RawView mask = band.rows_of(subject.mask.value_or(image));
        total += histogram(keys, SampleType::uint16, subject.mask ? &mask : nullptr, FloatBins());
    }
    return total;
}

std::array<double, 3> squared_differences(const Subject& subject, const Histogram& levels) {
    const std::array extents{Extent(levels, 0), Extent(levels, 1), Extent(levels, 2)};
    const auto next = [](int c) { return (c + 1) % 3; };
    int shift = 0;
    for (int c = 0; c < 3; ++c) {
        shift = std::max(shift, (extents[c].span() + extents[next(c)].span()) >> 16);
    }
    const Histogram differences = count_keys(subject, "channel_differences", 3, [&](PipelineCall& call) {
        call.scalar(shift);
        for (int c = 0; c < 3; ++c) {
            call.scalar(extents[next(c)].most - extents[c].least);
        }
    });

    const double white = full_scale(subject.type);
    std::array<double, 3> sums{};
    for (int c = 0; c < 3; ++c) {
        const double mean = Moments(levels, c).mean - Moments(levels, next(c)).mean;
        const double variance = Moments(differences, c).variance * (1 << 2 * shift);
        sums[c] = (variance + mean * mean) * static_cast<double>(levels.total()) / (white * white);
    }
    return sums;
}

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

/// A slab stands at the mean of its levels.
std::vector<ColourCell> colour_cells(const Subject& subject, const Histogram& levels) {
    Image<uint16_t> parts(levels.bins(), 3);
    std::array<std::array<double, slabs>, 3> sums{}, totals{};
    for (int c = 0, stride = 1; c < 3; ++c, stride *= slabs) {
        const std::vector<int> slab_of = slabs_of(levels, c);
        const uint64_t* counts = levels.counts().row(c);
        for (int level = 0; level < levels.bins(); ++level) {
            const int slab = slab_of[level];
            parts(level, c) = static_cast<uint16_t>(slab * stride);
            totals[c][slab] += static_cast<double>(counts[level]);
            sums[c][slab] += static_cast<double>(counts[level]) * level / full_scale(subject.type);
        }
    }
    parts = parts.to(subject.image.device);
    const Histogram counts =
        count_keys(subject, "colour_cells", 1, [&](PipelineCall& call) { call.input(parts.view().raw()); });

    const auto centre = [&](int c, int slab) { return static_cast<float>(sums[c][slab] / totals[c][slab]); };
    std::vector<ColourCell> cells;
    const uint64_t* in_cell = counts.counts().row(0);
    for (int cell = 0; cell < slabs * slabs * slabs; ++cell) {
        if (const uint64_t count = in_cell[cell]; count > 0) {
            cells.push_back(
                {{centre(0, cell % slabs), centre(1, cell / slabs % slabs), centre(2, cell / slabs / slabs)},
                 static_cast<float>(count)});
        }
    }
    return cells;
}

Colours measure_integers(const Subject& subject, Method method) {
    const int colours = subject.image.channels >= 3 ? 3 : 1;
    Colours measured;
    measured.method = method;
    measured.levels =
        histogram(subject.image, subject.type, subject.mask ? &*subject.mask : nullptr, FloatBins())
            .first_channels(colours);
    if (colours == 3 && measured.count() > 0) {
        if (method == Method::linear) {
            measured.squared_differences = squared_differences(subject, measured.levels);
        } else if (method == Method::distribution) {
            measured.cells = colour_cells(subject, measured.levels);
        }
    }
    return measured;
}

}  // namespace

Image<uint8_t> measured_pixels(const RawView& image, SampleType type, const MeasureOptions& options) {
    require_channels(op, image.channels);
    require_selection(op, image, type, options.mask, options.nodata);
    Image<uint8_t> measured(image.width, image.height, 1, image.device, uninitialized);
    const RawView out = measured.view().raw();
    // Without a mask the output stands in for it, and its values go unused.
    for_each_piece({image, options.mask ? options.mask->raw() : out, out}, [&](const Views& piece) {
        PipelineCall({"measured_pixels", type, SampleType::uint8, image.channels}, image.device)
            .input(piece[0])
            .input(piece[1])
            .scalar(options.mask.has_value())
            .scalar(options.nodata.has_value())
            .scalar(options.nodata.value_or(0))
            .output(piece[2])
            .run();
    });
    return measured;
}

Colours measure(const RawView& image, SampleType type, Method method, const MeasureOptions& options) {
    require_channels(op, image.channels);
    require_selection(op, image, type, options.mask, options.nodata);
    Subject subject{image, type, {}};

    Image<uint8_t> measured;
    if (may_lack_pixels(image, type, options.nodata)) {
        measured = measured_pixels(image, type, options);
        subject.mask = measured.view().raw();
    } else if (options.mask) {
        subject.mask = options.mask->raw();
    }

    Image<uint16_t> rounded;
    if (type == SampleType::float32) {
        rounded = Image<uint16_t>(image.width, image.height, image.channels, image.device, uninitialized);
        subject = {rounded.view().raw(), SampleType::uint16, subject.mask};
        for_each_piece({image, subject.image}, [](const Views& piece) {
            multiply_add(0, piece[0], piece[0], 1, piece[0], piece[1], SampleType::uint16);
        });
    }

    if (options.as_grey && image.channels >= 3) {
        const Storage grey(image.width, image.height, 1, subject.image.element_size, image.device);
        luma(subject.image, subject.type, grey.view());
        return measure_integers({grey.view(), subject.type, subject.mask}, method);
    }
    return measure_integers(subject, method);
}

}  // namespace bromide::detail
