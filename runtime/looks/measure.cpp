#include <bromide/colours.h>

#include <cstdlib>
#include <utility>

#include "looks/selection.h"
#include "looks/survey.h"

namespace bromide {

using namespace detail;

namespace {

constexpr std::string_view op = "measure";

/// The same pixels, turned or mirrored so that rows run along the memory. The order does not matter to a
/// count, and a turned view is then counted where it lies.
RawPixels in_memory_order(RawPixels pixels) {
    Strides& strides = pixels.strides;
    if (strides.row != 0 && std::abs(strides.row) < std::abs(strides.pixel) && pixels.height > 1) {
        std::swap(pixels.width, pixels.height);
        std::swap(strides.pixel, strides.row);
    }
    for (const auto& [stride, length] :
         {std::pair(&strides.pixel, pixels.width), {&strides.row, pixels.height}}) {
        if (*stride < 0 && length > 0) {
            pixels.offset += *stride * (length - 1);
            *stride = -*stride;
        }
    }
    return pixels;
}

}  // namespace

Colours measure(ConstPixelView pixels, Method method, const MeasureOptions& options) {
    require_mask(op, options.mask, pixels.raw());
    Survey survey(pixels.width(), pixels.height(), pixels.format(), method, options);
    const ProgressPart progress(op, options.progress);
    const RawPixels counted = options.mask ? pixels.raw() : in_memory_order(pixels.raw());
    double done = 0;
    do {
        const double start = std::exchange(done, survey.share_after_pass());
        survey.sample(pixels.raw(), 0, 0, options.mask);
        survey.count(counted, options.mask, progress.between(start, done));
    } while (survey.next_pass());
    if (done < 1) {
        progress.report(1);
    }
    return survey.colours();
}

Image<uint8_t> measured_pixels(ConstPixelView pixels, const MeasureOptions& options) {
    require_mask(op, options.mask, pixels.raw());
    require_nodata(op, pixels.format().type, options.nodata);
    Image<uint8_t> measured(pixels.width(), pixels.height(), 1, pixels.device(), uninitialized);
    if (pixels.empty()) {
        return measured;
    }
    const RawPixels first = is_taken_by_bands(pixels.format()) ? band_of(pixels.raw(), 0) : pixels.raw();
    Scratch scratch;
    for (const Band& band : bands_of(shape_of(first), 0, counting_bands)) {
        choose_pixels(to_working(rows_of(first, band), working_format(first.format), options.nodata, scratch),
                      rows_of(options.mask, band), false, band.rows_of(measured.view().raw()));
    }
    return measured;
}

}  // namespace bromide
