#include "ops/windows.h"

#include <bromide/table.h>

#include <algorithm>

#include "checks.h"
#include "pipeline_call.h"
#include "pipelines/fixed_terms.h"
#include "pipelines/fixed_units.h"
#include "pipelines/multiply_add.h"
#include "pipelines/premultiply.h"
#include "pipelines/to_unit.h"

namespace bromide::detail {

namespace {

/// Holds the product of two samples.
SampleType product_type(SampleType type) {
    return type == SampleType::uint8    ? SampleType::uint16
           : type == SampleType::uint16 ? SampleType::uint32
                                        : type;
}

}  // namespace

int checked_radius(std::string_view op, int radius, const RawView& image) {
    if (radius < 0) {
        fail(ErrorCode::invalid_argument, op, "the radius is ", radius, ", and must not be negative");
    }
    return std::min(radius, std::max(image.width, image.height));
}

Box with_margin(const Box& box, int64_t margin, int width, int height) {
    const auto before = [&](int start) { return static_cast<int>(std::max<int64_t>(start - margin, 0)); };
    const auto after = [&](int end, int limit) {
        return static_cast<int>(std::min<int64_t>(end + margin, limit));
    };
    const int x = before(box.x), y = before(box.y);
    return {x, y, after(box.x + box.width, width) - x, after(box.y + box.height, height) - y};
}

std::vector<Band> bands_of(const RawView& image, int64_t reach, const BandSize& size) {
    const int64_t samples = image.device.backend() == Backend::host ? size.on_host : size.on_gpu;
    // Rows that two bands share are summed twice. This keeps them to a quarter of the work.
    const int64_t rows =
        std::max({samples / static_cast<int64_t>(image.row_samples()), 8 * reach, int64_t{1}});

    std::vector<Band> bands;
    for (int64_t top = 0; top < image.height; top += rows) {
        const auto row = [&](int64_t y) { return static_cast<int>(std::clamp<int64_t>(y, 0, image.height)); };
        bands.push_back({row(top), row(top + rows) - row(top), row(top - reach),
                         row(top + rows + reach) - row(top - reach)});
    }
    return bands;
}

BandScratch::BandScratch(const std::vector<Band>& bands, int extra_rows) {
    for (const Band& band : bands) {
        most_rows_ = std::max(most_rows_, band.source_height + extra_rows);
    }
}

RawView BandScratch::like(const RawView& model, SampleType type) {
    if (!storage_) {
        storage_.emplace(model.width, most_rows_, model.channels, sample_bytes(type), model.device);
    }
    return storage_->view().region({0, 0, model.width, model.height});
}

BandTables::BandTables(const std::vector<Band>& bands, SampleType type, Alpha alpha)
    : type_(type),
      alpha_(alpha),
      premultiplied_(bands),
      fixed_(bands),
      sums_(bands, 1),
      squares_(bands, 1),
      term_type_(type) {}

bool BandTables::is_fixed_point() const {
    return type_ == SampleType::float32 && terms_.device.backend() == Backend::opencl;
}

SampleType BandTables::sum_type() const {
    return is_fixed_point()               ? SampleType::int64
           : type_ == SampleType::float32 ? SampleType::float64
                                          : SampleType::uint64;
}

void BandTables::take(const RawView& source) {
    terms_ = source;
    // One NaN would spoil a table of doubles below it and to its right, so this pass also takes those out.
    if (alpha_ == Alpha::last || sum_type() == SampleType::float64) {
        term_type_ = product_type(type_);
        terms_ = premultiplied_.like(source, term_type_);
        PipelineCall({"premultiply", type_, term_type_, source.channels}, source.device)
            .input("input", source)
            .scalar("has_alpha", alpha_ == Alpha::last)
            .output("output", terms_)
            .run();
    }
}

RawView BandTables::fixed_terms(bool of_squares) {
    if (!units_) {
        units_.emplace(1, 2, terms_.channels, sample_bytes(SampleType::int32), terms_.device);
    }
    const RawView units = units_->view().region({0, of_squares ? 1 : 0, 1, 1});
    const RawView fixed = fixed_.like(terms_, SampleType::int64);
    PipelineCall({"fixed_units", type_, SampleType::int32, terms_.channels}, terms_.device)
        .input("input", terms_)
        .scalar("of_squares", of_squares)
        .output("output", units)
        .run();
    PipelineCall({"fixed_terms", type_, SampleType::int64, terms_.channels}, terms_.device)
        .input("input", terms_)
        .input("units", units)
        .scalar("of_squares", of_squares)
        .output("output", fixed)
        .run();
    return fixed;
}

RawView BandTables::table_in(BandScratch& scratch, SampleType sum_type, bool of_squares) {
    RawView shape = terms_;
    ++shape.width;
    ++shape.height;
    const RawView out = scratch.like(shape, sum_type);
    if (is_fixed_point()) {
        table(fixed_terms(of_squares), sum_type, false, out, sum_type);
    } else {
        table(terms_, term_type_, of_squares, out, sum_type);
    }
    return out;
}

void BandTables::run(PipelineCall& call) const {
    if (units_) {
        call.whole_input("units", units_->view());
    }
    call.run();
}

void to_unit_floats(const RawView& view, SampleType type, const RawView& floats) {
    PipelineCall({"to_unit", type, SampleType::float32, view.channels}, view.device)
        .input("input", view)
        .output("output", floats)
        .run();
}

RawView as_unit_floats(const RawView& view, SampleType type, BandScratch& scratch) {
    if (type == SampleType::float32) {
        return view;
    }
    const RawView floats = scratch.like(view, SampleType::float32);
    to_unit_floats(view, type, floats);
    return floats;
}

void multiply_add(float product_weight, const RawView& factor, const RawView& guide, float addend_weight,
                  const RawView& addend, const RawView& out, SampleType out_type) {
    PipelineCall({"multiply_add", SampleType::float32, out_type, out.channels}, out.device)
        .input("factor", factor)
        .input("guide", guide)
        .input("addend", addend)
        .scalar("one_for_all", guide.channels != out.channels)
        .scalar("product_weight", product_weight)
        .scalar("addend_weight", addend_weight)
        .output("output", out)
        .run();
}

}  // namespace bromide::detail
