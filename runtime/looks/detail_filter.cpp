#include "looks/detail_filter.h"

#include <algorithm>

#include "looks/selection.h"
#include "ops/guided_filter.h"
#include "pipeline_call.h"
#include "pipelines/sample_cells.h"
#include "pipelines/spread_fits.h"

namespace bromide::detail {

namespace {

constexpr SampleType real = SampleType::float32;

/// Variations of less than this share of white count as detail.
constexpr float detail_contrast = 0.03F;

/// In pixels, it is wider than a JPEG's blocks of chroma. In cells, it gives a window enough samples.
constexpr int usual_radius = 12;

/// In a large photo it is wider than the bands of a sky.
int radius_in_pixels(const Tile& tile) {
    return std::max(usual_radius, std::max(tile.picture_width, tile.picture_height) / 100);
}

int cell_side(const Tile& tile) {
    return (radius_in_pixels(tile) - 1) / usual_radius + 1;
}

int radius_in_cells(const Tile& tile) {
    return radius_in_pixels(tile) / cell_side(tile);
}

/// The cells that a box of pixels touches.
Box cells_of(const Box& box, int side) {
    const int x = box.x / side, y = box.y / side;
    return {x, y, (box.x + box.width - 1) / side - x + 1, (box.y + box.height - 1) / side - y + 1};
}

}  // namespace

int detail_reach(const Tile& tile) {
    // A pixel blends its own cell with a neighbour, and all of the last cell in reach must be there.
    const int side = cell_side(tile), blended = side > 1 ? 2 : 0;
    return (static_cast<int>(GuidedFits::reach(radius_in_cells(tile))) + blended) * side;
}

DetailFilter::DetailFilter(const Tile& source)
    : source_(source.box), side_(cell_side(source)), radius_(radius_in_cells(source)) {
    const Box all = cells_of({0, 0, source.picture_width, source.picture_height}, side_);
    cells_place_ = {cells_of(source_, side_), all.width, all.height};
}

std::vector<Band> DetailFilter::bands(const RawView& shape) const {
    const int rows = (bands_of(shape, 0, small_bands).front().height / side_ + 1) * side_;
    std::vector<Band> bands;
    for (int top = 0; top < shape.height; top += bands.back().height) {
        const int height = std::min(rows - (source_.y + top) % side_, shape.height - top);
        bands.push_back({top, height, top, height});
    }
    return bands;
}

std::optional<RawView> DetailFilter::mask_of_gaps(const WorkingPixels& pixels) {
    if (!may_lack_pixels(pixels.format, pixels.nodata)) {
        return std::nullopt;
    }
    const RawView seen = for_mask_.like(pixels.view, SampleType::uint8, 1);
    choose_pixels(pixels, {}, false, seen);
    return histogram(seen, SampleType::uint8, nullptr, {}).count(0) > 0 ? std::optional(seen) : std::nullopt;
}

void DetailFilter::sample(const WorkingPixels& pixels, const Band& band) {
    const SampleType type = pixels.format.type;
    RawView shape = pixels.view;
    shape.width = cells_place_.box.width;
    shape.height = cells_place_.box.height;
    cells_ = {for_cells_.like(shape, type), pixels.format, pixels.nodata};

    const Box rows = cells_of({source_.x, source_.y + band.top, source_.width, band.height}, side_);
    const RawView out = cells().region({0, rows.y - cells_place_.box.y, rows.width, rows.height});
    const std::optional<RawView> seen = side_ > 1 ? mask_of_gaps(pixels) : std::nullopt;
    PipelineCall({"sample_cells", type, type, shape.channels}, shape.device)
        .input("input", pixels.view)
        .input_or_stand_in("seen", seen.value_or(pixels.view))
        .scalar("has_gaps", seen.has_value())
        .scalar("side", side_)
        .scalar("left", source_.x)
        .scalar("top", source_.y + band.top)
        .output("output", out)
        .run();
}

void DetailFilter::fit(const RawView& change) {
    slopes_ = for_slopes_.like(change, real);
    offsets_ = for_offsets_.like(change, real);
    const std::optional<RawView> seen = mask_of_gaps(cells_);
    const std::vector<Band> bands = bands_of(change, GuidedFits::reach(radius_), {1 << 19});
    GuidedFits filter(bands, radius_, detail_contrast * detail_contrast);
    for (const Band& band : bands) {
        const GuidedFits::Means means = filter.run(band, change, real, cells(), cells_.format.type, seen);
        copy(means.slopes, band.rows_of(slopes_));
        copy(means.offsets, band.rows_of(offsets_));
    }
}

void DetailFilter::spread(const RawView& pixels, const Box& place, const RawView& change) const {
    PipelineCall({"spread_fits", cells_.format.type, real, pixels.channels}, pixels.device)
        .input("input", pixels)
        .input("slopes", slopes_)
        .input("offsets", offsets_)
        .scalar("side", side_)
        .scalar("left", place.x - cells_place_.box.x * side_)
        .scalar("top", place.y - cells_place_.box.y * side_)
        .output("output", change)
        .run();
}

}  // namespace bromide::detail
