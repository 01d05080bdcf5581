#include "looks/step_calls.h"

#include <algorithm>
#include <cmath>

#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/blend_curves.h"
#include "pipelines/blend_field.h"
#include "pipelines/blend_levels.h"
#include "pipelines/blend_points.h"
#include "pipelines/map_colour_words.h"
#include "pipelines/map_colours.h"
#include "pipelines/map_colours_by_place.h"
#include "pipelines/map_packed_colours.h"

namespace bromide::detail {

namespace {

constexpr SampleType real = SampleType::float32;

StepImages region_of(StepImages images, const Box& box) {
    for (RawView* view : {&images.source, &images.input, &images.out}) {
        *view = view->region(box);
    }
    if (images.mask) {
        images.mask = images.mask->region(box);
    }
    return images;
}

/// For the steps in which a pixel's place does not matter.
template <class Visit>
void for_each_piece(const StepImages& images, const Visit& visit) {
    detail::for_each_piece(
        {images.source, images.input, images.out, images.mask.value_or(images.source)},
        [&](const Views& piece) {
            visit(StepImages{piece[0], piece[1], piece[2],
                             images.mask ? std::optional(piece[3]) : std::nullopt, images.strength});
        });
}

/// Adds the arguments of a BlendInputs. Without a mask the source stands in for it, and its values go unused.
PipelineCall& pass_blend(PipelineCall& call, const StepImages& images) {
    return call.input_or_stand_in("mask", images.mask.value_or(images.source))
        .scalar("has_mask", images.mask.has_value())
        .scalar("strength", images.strength);
}

/// Adds the arguments of a FieldInput, for `height` rows that start where `place` does.
PipelineCall& pass_field(PipelineCall& call, const LookTables& tables, const Tile& place, int height) {
    const ColourField& field = tables.look.field;
    const double y_scale = static_cast<double>(field.height) / place.picture_height;
    // With a row to spare on each side, for the pipeline's rounding.
    const auto row_near = [&](int y, int spare) {
        return std::clamp(static_cast<int>(std::floor((y + 0.5) * y_scale - 0.5)) + spare, 0,
                          field.height - 1);
    };
    return call.whole_input("field_nodes", tables.field_nodes())
        .scalar("left", place.box.x)
        .scalar("top", place.box.y)
        .scalar("x_scale", static_cast<float>(static_cast<double>(field.width) / place.picture_width))
        .scalar("y_scale", static_cast<float>(y_scale))
        .scalar("first_row", row_near(place.box.y, -1))
        .scalar("last_row", row_near(place.box.y + height - 1, 2));
}

/// A call of one of the pipelines in generators/blend, with the first arguments, which they share.
class BlendCall : public PipelineCall {
public:
    BlendCall(std::string_view op, SampleType type, const StepImages& images)
        : PipelineCall({op, type, type, images.out.channels, images.mask ? "masked" : "plain"},
                       images.out.device) {
        pass_blend(input("source", images.source), images);
    }
};

bool is_whole_change(const StepImages& images) {
    return !images.mask && images.strength == 1;
}

void map_pixels(const LookTables& tables, const StepImages& images) {
    const SampleType type = tables.kind.type;
    PipelineCall call(
        {"map_colours", type, type, images.out.channels, is_whole_change(images) ? "plain" : "blended"},
        images.out.device);
    pass_blend(tables.grid().pass(call.input("input", images.source)), images)
        .output("output", images.out)
        .run();
}

void map_packed(const VariantKey& key, const LookTables& tables, const StepImages& images,
                const RawView& out) {
    PipelineCall call(key, out.device);
    call.input("input", images.source)
        .whole_input("nodes", tables.packed_nodes())
        .scalar("grid_size", tables.look.grid.size);
    pass_blend(call, images).output("output", out).run();
}

/// The columns of `out` that are whole 32-bit words, if any.
Box whole_words_of(const RawView& out) {
    for (int x = 0; x < std::min(4, out.width) && out.height <= 65535; ++x) {
        const Box box{x, 0, out.channels == 4 ? out.width - x : (out.width - x) / 4 * 4, out.height};
        if (box.width > 0 && is_aligned(out.region(box), 4)) {
            return box;
        }
    }
    return {};
}

void map_words(const LookTables& tables, const StepImages& images) {
    RawView bytes = images.out;
    bytes.width = static_cast<int>(bytes.row_samples() / 4);
    bytes.channels = 4;
    const char* mode = images.mask ? "masked" : is_whole_change(images) ? "plain" : "weakened";
    map_packed({"map_colour_words", SampleType::uint8, SampleType::uint32, images.out.channels, mode}, tables,
               images, in_parts(bytes, 4));
}

void map_bytes_on_gpu(const LookTables& tables, const StepImages& images) {
    const RawView& out = images.out;
    const Box words = whole_words_of(out);
    if (words.width > 0) {
        map_words(tables, region_of(images, words));
    }
    const int end = words.x + words.width;
    for (const Box& rest : {Box{0, 0, words.x, out.height}, Box{end, 0, out.width - end, out.height}}) {
        if (rest.width > 0) {
            map_packed({"map_packed_colours", SampleType::uint8, SampleType::uint8, out.channels}, tables,
                       region_of(images, rest), out.region(rest));
        }
    }
}

}  // namespace

void apply_float_curves(const LookTables& tables, const StepImages& images) {
    for_each_piece(images, [&](const StepImages& piece) {
        BlendCall("blend_curves", real, piece)
            .input("table", tables.curves().table.view())
            .output("output", piece.out)
            .run();
    });
}

void apply_level_curves(const LookTables& tables, const StepImages& images) {
    const SampleType type = tables.kind.type;
    if (is_whole_change(images)) {
        transfer(images.source, type, tables.curves(), images.out);
        return;
    }
    StepImages weaker = images;
    weaker.strength *= tables.look.strength;
    if (!images.mask) {
        transfer(images.source, type, *tables.weakened_curves(weaker.strength), images.out);
        return;
    }
    for_each_piece(weaker, [&](const StepImages& piece) {
        BlendCall("blend_levels", type, piece)
            .input("changes", tables.level_changes())
            .output("output", piece.out)
            .run();
    });
}

void apply_grid(const LookTables& tables, const StepImages& images) {
    const bool is_packed = images.out.device.backend() != Backend::host &&
                           tables.kind.type == SampleType::uint8 && !tables.packed_nodes().empty();
    for_each_piece(images, [&](const StepImages& piece) {
        is_packed ? map_bytes_on_gpu(tables, piece) : map_pixels(tables, piece);
    });
}

void apply_points(const BakedPoints& curves, const StepImages& images) {
    for_each_piece(images, [&](const StepImages& piece) {
        BlendCall call("blend_points", real, piece);
        curves.pass(call.input("input", piece.input)).output("output", piece.out).run();
    });
}

void apply_field(const LookTables& tables, const StepImages& images, const Tile& place) {
    BlendCall call("blend_field", real, images);
    pass_field(call.input("input", images.input), tables, place, images.out.height)
        .output("output", images.out)
        .run();
}

void apply_grid_and_field(const LookTables& tables, const StepImages& images, const Tile& place) {
    const SampleType type = tables.kind.type;
    PipelineCall call({"map_colours_by_place", type, type, images.out.channels}, images.out.device);
    tables.grid().pass(call.input("input", images.source));
    pass_blend(pass_field(call, tables, place, images.out.height), images).output("output", images.out).run();
}

}  // namespace bromide::detail
