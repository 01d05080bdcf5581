#include <bromide/blur.h>

#include <algorithm>
#include <cmath>

#include "checks.h"
#include "ops/byte_blur.h"
#include "ops/sliding.h"
#include "ops/windows.h"
#include "pipeline_call.h"
#include "pipelines/box_blur.h"
#include "pipelines/box_mean.h"
#include "pipelines/variable_blur.h"

namespace bromide::detail {

namespace {

/// A pixel's radius is fixed + scale x |map - focus|, with the map clamped to 0..highest.
struct Radii {
    RawView map;
    SampleType map_type = SampleType::float32;
    int fixed = 0;
    float scale = 0;
    float focus = 0;
    float highest = 0;

    /// No window goes further.
    int64_t reach() const {
        return fixed + static_cast<int64_t>(std::min(scale * std::max(focus, highest - focus), 2e9F)) + 1;
    }
};

void require_blur(std::string_view op, const RawView& image, const RawView& out, Alpha alpha) {
    require_channels(op, image.channels);
    if (alpha == Alpha::last && image.channels % 2 != 0) {
        fail(ErrorCode::invalid_argument, op, "an image with alpha has 2 or 4 channels, not ",
             image.channels);
    }
    require_output(op, image, out, image.width, image.height, image.channels);
}

void require_map(std::string_view op, std::string_view role, const RawView& map, const RawView& image,
                 const RawView& out) {
    require_companion(op, role, map, image, 1);
    require_apart(op, map, out);
}

void blur_from_tables(const RawView& image, SampleType type, const Radii& radii, const RawView& out,
                      Alpha alpha) {
    const std::vector<Band> bands = bands_of(image, radii.reach());
    BandTables tables(bands, type, alpha);
    BandScratch unit_map(bands);
    for (const Band& band : bands) {
        const RawView map = radii.map.height == image.height ? band.rows_of(radii.map) : radii.map;
        tables.take(band.source_of(image));
        PipelineCall call({"variable_blur", tables.sum_type(), type, image.channels}, image.device);
        call.input("table", tables.sums(tables.sum_type()))
            .scalar("first_row", band.first_row())
            .input("map", as_unit_floats(map, radii.map_type, unit_map))
            .scalar("fixed_radius", radii.fixed)
            .scalar("scale", radii.scale)
            .scalar("focus", radii.focus)
            .scalar("highest", radii.highest)
            .scalar("has_alpha", alpha == Alpha::last)
            .output("output", band.rows_of(out));
        tables.run(call);
    }
}

/// Whether every window's sum fits in 31 bits.
bool has_narrow_sums(const RawView& image, SampleType type, int radius) {
    return type != SampleType::float32 && window_area(image, radius) <= INT32_MAX >> 8 * image.element_size;
}

void blur_on_host(const RawView& image, SampleType type, int radius, const RawView& out, Alpha alpha) {
    // 15 x 15 bytes sum to 16 bits.
    constexpr int most_short_radius = 7;
    const char* mode = alpha == Alpha::last                                       ? "alpha"
                       : type == SampleType::uint8 && radius <= most_short_radius ? "short"
                       : has_narrow_sums(image, type, radius)                     ? "narrow"
                                                                                  : "wide";
    PipelineCall({"box_blur", type, type, image.channels, mode}, image.device)
        .input("input", image)
        .scalar("radius", radius)
        .scalar("band_rows", host_band_rows(image))
        .output("output", out)
        .run();
}

void blur_from_narrow_tables(const RawView& image, int radius, const RawView& out) {
    const std::vector<Band> bands = bands_of(image, radius);
    BandTables tables(bands, SampleType::uint8);
    for (const Band& band : bands) {
        tables.take(band.source_of(image));
        PipelineCall({"box_mean", SampleType::uint32, SampleType::uint8, image.channels}, image.device)
            .input("table", tables.sums(SampleType::uint32))
            .scalar("first_row", band.first_row())
            .scalar("radius", radius)
            .output("output", band.rows_of(out))
            .run();
    }
}

}  // namespace

void box_blur(const RawView& image, SampleType type, int radius, const RawView& out, Alpha alpha) {
    constexpr std::string_view op = "box_blur";
    require_blur(op, image, out, alpha);
    radius = checked_radius(op, radius, image);
    if (image.empty()) {
        return;
    }
    const bool is_rgba8 = type == SampleType::uint8 && image.channels == 4;
    if (image.device.backend() == Backend::host && (alpha == Alpha::none || is_rgba8)) {
        blur_on_host(image, type, radius, out, alpha);
    } else if (alpha == Alpha::none && type == SampleType::uint8 && has_narrow_sums(image, type, radius)) {
        if (!blur_bytes_in_strips(image, radius, out)) {
            blur_from_narrow_tables(image, radius, out);
        }
    } else {
        const Image<float> flat_map(1, 1, 1, image.device);
        blur_from_tables(image, type, {flat_map.view().raw(), SampleType::float32, radius}, out, alpha);
    }
}

void variable_blur(const RawView& image, SampleType type, const RawView& radii, const RawView& out,
                   Alpha alpha) {
    constexpr std::string_view op = "variable_blur";
    require_blur(op, image, out, alpha);
    require_map(op, "the radius map", radii, image, out);
    if (!image.empty()) {
        const auto whole_image = static_cast<float>(std::max(image.width, image.height));
        blur_from_tables(image, type, {radii, SampleType::float32, 0, 1, 0, whole_image}, out, alpha);
    }
}

void depth_of_field(const RawView& image, SampleType type, const RawView& depth, SampleType depth_type,
                    float focus, float max_radius, const RawView& out, Alpha alpha) {
    constexpr std::string_view op = "depth_of_field";
    require_blur(op, image, out, alpha);
    require_map(op, "the depth map", depth, image, out);
    require_between(op, "the focus", focus, 0, 1);
    if (!std::isfinite(max_radius) || max_radius < 0) {
        fail(ErrorCode::invalid_argument, op, "the largest radius is ", max_radius,
             ", and must be finite and not negative");
    }
    if (!image.empty()) {
        blur_from_tables(image, type, {depth, depth_type, 0, max_radius, focus, 1}, out, alpha);
    }
}

}  // namespace bromide::detail
