#include <bromide/grading.h>

#include "checks.h"
#include "grading/steps.h"
#include "looks/selection.h"

namespace bromide {

namespace {

constexpr std::string_view role = "reference";

/// A nodata value is meant for the source, and a reference of another depth may be unable to hold it.
std::optional<float> nodata_in(SampleType type, std::optional<float> nodata) {
    if (!nodata || detail::facts_of(type).is_float) {
        return nodata;
    }
    return detail::is_level_of(type, *nodata) ? nodata : std::nullopt;
}

/// Empty without a mask.
Image<uint8_t> area_of(const std::optional<Mask>& mask, int width, int height, const Device& device) {
    if (!mask) {
        return {};
    }
    detail::require_size_of(*mask, role, width, height);
    return mask->measured_area(device);
}

std::optional<View<const uint8_t>> unless_empty(const Image<uint8_t>& area) {
    return area.empty() ? std::nullopt : std::optional(area.view());
}

}  // namespace

Reference::Reference(const GradeOptions& options, bool for_grey_sources)
    : method_(options.method),
      usual_mask_(options.reference_mask),
      nodata_(options.nodata),
      as_grey_(for_grey_sources) {
    colours_.method = method_;
}

MeasureOptions Reference::measure_options(SampleType type) const {
    return {{}, nodata_in(type, nodata_), as_grey_};
}

void Reference::add(ConstPixelView picture, const std::optional<Mask>& mask, const Progress& progress) {
    const Image<uint8_t> area =
        area_of(mask ? mask : usual_mask_, picture.width(), picture.height(), picture.device());
    MeasureOptions measuring = measure_options(picture.format().type);
    measuring.mask = unless_empty(area);
    measuring.progress = progress;
    pool(measure(picture, method_, measuring), measuring.mask || measuring.nodata);
}

void Reference::add(const TiledPicture& picture, const std::optional<Mask>& mask, const Progress& progress) {
    const std::vector<Box> tiles = picture.tiles();
    if (tiles.empty()) {
        detail::fail(ErrorCode::invalid_argument, role, "it has no pixels");
    }
    const ConstPixelView first = detail::read_box(picture, role, tiles[0]);
    const Image<uint8_t> area =
        area_of(mask ? mask : usual_mask_, picture.width, picture.height, first.device());
    MeasureOptions measuring = measure_options(first.format().type);
    measuring.progress = progress;
    pool(detail::measure_tiles(picture, role, method_, measuring, area), !area.empty() || measuring.nodata);
}

Image<uint8_t> Reference::choose_pixels(ConstPixelView picture, const std::optional<Mask>& mask) const {
    Image<uint8_t> area =
        area_of(mask ? mask : usual_mask_, picture.width(), picture.height(), picture.device());
    if (const std::optional<float> nodata = nodata_in(picture.format().type, nodata_)) {
        return measured_pixels(picture, {unless_empty(area), nodata});
    }
    return area;
}

Colours Reference::add_chosen(ConstPixelView picture, const Image<uint8_t>& chosen,
                              const Progress& progress) {
    const bool is_elsewhere = !chosen.empty() && chosen.device() != picture.device();
    const Image<uint8_t> moved = is_elsewhere ? chosen.to(picture.device()) : Image<uint8_t>();
    MeasureOptions measuring{unless_empty(is_elsewhere ? moved : chosen), {}, as_grey_};
    measuring.progress = progress;
    Colours colours = measure(picture, method_, measuring);
    pool(colours, !chosen.empty());
    return colours;
}

void Reference::pool(const Colours& colours, bool some_left_out) {
    if (colours.count() == 0) {
        detail::fail(ErrorCode::invalid_argument, role, "every pixel is transparent",
                     some_left_out ? ", masked or nodata" : "");
    }
    colours_ += colours;
}

Warnings Reference::warnings() const {
    if (empty() || !colours_.is_flat()) {
        return {};
    }
    return {"reference: the reference is one flat colour, so the look has no contrast"};
}

}  // namespace bromide
