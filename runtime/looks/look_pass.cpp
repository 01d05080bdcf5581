// A look's last step usually makes the part of the change that the strength and the mask ask for. Where that
// is not enough, the change is first found as floats, perhaps filtered, and then added.

#include "looks/look_pass.h"

#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/add_change.h"
#include "pipelines/look_change.h"

namespace bromide::detail {

namespace {

constexpr SampleType real = SampleType::float32;

}  // namespace

std::vector<LookPass::Step> LookPass::steps() const {
    const Look& look = tables_.look;
    std::vector<Step> present;
    for (const auto& [step, is_absent] : {std::pair{Step::input_curves, look.input_curves.empty()},
                                          {Step::curves, look.curves.empty()},
                                          {Step::grid, look.grid.size == 0},
                                          {Step::output_curves, look.output_curves.empty()},
                                          {Step::field, look.field.width == 0}}) {
        if (!is_absent) {
            present.push_back(step);
        }
    }
    return present;
}

bool LookPass::blends_in_last_step(bool has_nodata) const {
    const std::vector<Step> all = steps();
    const bool is_dithered = options_.dither_seed && options_.dither_width > 0;
    return tables_.look.only == Only::all && !has_nodata && !is_dithered && !options_.keeps_detail &&
           !all.empty() && (all.size() == 1 || all.back() >= Step::output_curves);
}

bool LookPass::is_single_pass(bool has_nodata) const {
    return blends_in_last_step(has_nodata) && steps().size() == 1 && tables_.look.field.width == 0;
}

void LookPass::use_filter(DetailFilter filter) {
    const RawView change = change_.like(filter.cells(), real);
    find_change(filter.cells(), filter.cells_place(), false, change);
    filter.fit(change);
    filter_ = std::move(filter);
}

void LookPass::run(const Piece& piece) {
    if (tables_.look.field.width > 0 && tables_.kind.type != real) {
        apply_grid_and_field(tables_, {piece.image(), piece.image(), piece.out, piece.mask, strength()},
                             piece.place);
        return;
    }
    if (blends_in_last_step(piece.source.nodata.has_value())) {
        std::vector<Step> earlier = steps();
        const Step last = earlier.back();
        earlier.pop_back();
        const bool knows_strength = last == Step::curves && tables_.kind.type != real;
        run_step(last,
                 {piece.image(), run_float_steps(earlier, piece.image(), piece.place), piece.out, piece.mask,
                  knows_strength ? options_.strength : strength()},
                 piece.place);
        return;
    }

    // For integers, dither is as wide as the gaps that the curves leave. A filter would smooth that away, so
    // after one, and for floats that become integers, it is a level wide.
    const bool is_dithered = options_.dither_seed && options_.dither_width > 0;
    if (filter_) {
        add_change(piece, filtered_change(piece), is_dithered);
        return;
    }
    const bool dithers_early = is_dithered && tables_.kind.type != real;
    const RawView change = change_.like(piece.image(), real);
    find_change(piece.image(), piece.place, dithers_early, change);
    add_change(piece, change, is_dithered && !dithers_early);
}

RawView LookPass::run_float_steps(const std::vector<Step>& steps, const RawView& image, const Tile& place) {
    RawView latest = image;
    for (const Step step : steps) {
        const RawView mapped = mapped_.like(image, real);
        run_step(step, {latest, latest, mapped}, place);
        latest = mapped;
    }
    return latest;
}

void LookPass::run_step(Step step, const StepImages& images, const Tile& place) const {
    switch (step) {
        case Step::input_curves:
            return apply_points(tables_.input_curves(), images);
        case Step::curves:
            return tables_.kind.type == real ? apply_float_curves(tables_, images)
                                             : apply_level_curves(tables_, images);
        case Step::grid:
            return apply_grid(tables_, images);
        case Step::output_curves:
            return apply_points(tables_.output_curves(), images);
        case Step::field:
            return apply_field(tables_, images, place);
    }
}

void LookPass::find_change(const RawView& image, const Tile& place, bool dithered, const RawView& change) {
    const SampleType type = tables_.kind.type;
    std::vector<Step> earlier = steps();
    const bool ends_with_grid = !earlier.empty() && earlier.back() == Step::grid;
    if (ends_with_grid) {
        earlier.pop_back();
    }
    const RawView shaped =
        type == real ? run_float_steps(earlier, image, place) : tables_.level_table(dithered);
    PipelineCall call({"look_change", type, real, image.channels, ends_with_grid ? "grid" : "curves"},
                      image.device);
    tables_.grid()
        .pass(call.input("input", image).input("shaped", shaped))
        .scalar("only_tone", tables_.look.only == Only::tone)
        .scalar("only_colour", tables_.look.only == Only::colour)
        .scalar("range_min", options_.range.min)
        .scalar("range_max", options_.range.max)
        .scalar("strength", strength())
        .scalar("seed", static_cast<int>(options_.dither_seed.value_or(0)))
        .scalar("left", place.box.x)
        .scalar("top", place.box.y)
        .output("output", change)
        .run();
}

RawView LookPass::filtered_change(const Piece& piece) {
    const RawView filtered = filtered_.like(piece.image(), real);
    filter_.value().spread(piece.image(), piece.place.box, filtered);
    const std::optional<RawView> seen = filter_.value().mask_of_gaps(piece.source);
    if (!seen) {
        return filtered;
    }
    // Pixels that are in no window keep their own change.
    const RawView change = change_.like(filtered, real), rest = unfiltered_.like(filtered, real);
    const RawView chosen = chosen_.like(*seen, real);
    find_change(piece.image(), piece.place, false, change);
    to_unit_floats(*seen, SampleType::uint8, chosen);
    multiply_add(-1, change, chosen, 1, change, rest);
    multiply_add(1, filtered, chosen, 1, rest, change);
    return change;
}

void LookPass::add_change(const Piece& piece, const RawView& change, bool dithered) const {
    const SampleType type = tables_.kind.type;
    // Without a mask the change's bytes stand in for it, and their values go unused.
    PipelineCall({"add_change", type, type, change.channels}, change.device)
        .input("input", piece.image())
        .input("change", change)
        .input("mask", piece.mask.value_or(in_parts(change, 1)))
        .scalar("has_mask", piece.mask.has_value())
        .scalar("has_nodata", piece.source.nodata.has_value())
        .scalar("nodata", piece.source.nodata.value_or(0))
        .scalar("dither", dithered ? options_.dither_width : 0.0F)
        .scalar("seed", static_cast<int>(options_.dither_seed.value_or(0)))
        .scalar("left", piece.place.box.x)
        .scalar("top", piece.place.box.y)
        .output("output", piece.out)
        .run();
}

}  // namespace bromide::detail
