#include <bromide/detail/pipeline_constants.h>

#include <algorithm>
#include <array>

#include "checks.h"
#include "pipeline_call.h"
#include "pipelines/convert.h"
#include "pixels/conversion.h"
#include "pixels/layout.h"
#include "pixels/working.h"

namespace bromide::detail {

namespace {

constexpr std::string_view op = "convert";
constexpr SampleType real = SampleType::float32;

void pass_channel_order(PipelineCall& call, const PixelFormat& from, const PixelFormat& to) {
    const auto colour_slot = [&](int colour) {
        return slot_of_colour(from, std::min(colour, from.colour_count() - 1));
    };
    const bool takes_alpha = has_alpha(from)
                                 ? to.alpha != AlphaKind::padding || from.alpha == AlphaKind::premultiplied
                                 : from.alpha == AlphaKind::padding && to.alpha == from.alpha;
    call.scalar("input_slot_0", colour_slot(0))
        .scalar("input_slot_1", colour_slot(1))
        .scalar("input_slot_2", colour_slot(2))
        .scalar("input_slot_3", takes_alpha ? slot_of_alpha(from) : -1);

    std::array<int, max_channels> roles{3, 3, 3, 3};
    for (int colour = 0; colour < to.colour_count(); ++colour) {
        roles[slot_of_colour(to, colour)] = colour;
    }
    call.scalar("output_role_0", roles[0])
        .scalar("output_role_1", roles[1])
        .scalar("output_role_2", roles[2])
        .scalar("output_role_3", roles[3]);
}

/// As many readable bytes as a row of a mask has, for a call that has none.
RawView stand_in_for_mask(const RawPixels& pixels) {
    const auto first = static_cast<std::size_t>(bytes_spanned(pixels).first);
    return {pixels.device, pixels.memory, first, pixels.width, 1, 1, pixels.width, 1};
}

/// Readable pixels of the output's format, for a call that has no original. Their values go unused.
RawPixels stand_in_for_original(const RawPixels& to, Scratch& scratch) {
    if (!to.kernels_cannot_read) {
        return to;
    }
    RawPixels one_row =
        as_pixels(scratch.like(shape_of(to.region({0, 0, to.width, 1})), to.format.type), to.format);
    one_row.strides.row = 0;
    return one_row;
}

bool has_direct_variant(const PixelFormat& from, const PixelFormat& to) {
    return from.type == real || to.type == real ||
           (from.type == to.type && is_working_type(from.type) && from.encoding == to.encoding);
}

void convert_on_one_device(RawPixels from, RawPixels to, Scratch& scratch) {
    if (is_taken_by_bands(from.format)) {
        for (int band = 0; band < from.format.bands; ++band) {
            convert_on_one_device(band_of(from, band), band_of(to, band), scratch);
        }
        return;
    }
    if (from.format == to.format && sample_bytes(from.format.type) == 2) {
        // Samples that are only moved need no arithmetic of their own type.
        from.format.type = to.format.type = SampleType::uint16;
    }
    if (has_direct_variant(from.format, to.format)) {
        convert_directly(from, to);
        return;
    }
    PixelFormat between = to.format;
    between.type = real;
    const RawPixels floats = as_pixels(scratch.like(shape_of(to), real), between);
    convert_directly(from, floats);
    convert_directly(floats, to);
}

/// The same pixels on `device`, interleaved.
RawPixels carried_to(const Device& device, const RawPixels& from, std::array<Scratch, 3>& scratch) {
    RawView shape = shape_of(from);
    std::optional<RawView> interleaved = as_view(from);
    if (!interleaved) {
        interleaved = scratch[1].like(shape, from.format.type);
        convert_on_one_device(from, as_pixels(*interleaved, from.format), scratch[0]);
    }
    shape.device = device;
    const RawView carried = scratch[2].like(shape, from.format.type);
    copy(*interleaved, carried);
    return as_pixels(carried, from.format);
}

/// On the host, the width is a multiple of `convert_group` or less than it.
void convert_groups(const RawPixels& from, const RawPixels& to, const ConversionExtras& extras) {
    const PixelFormat &given = from.format, &wanted = to.format;
    const int encoding_step = given.encoding == wanted.encoding   ? 0
                              : wanted.encoding == Encoding::srgb ? 1
                                                                  : -1;
    const bool stays_premultiplied = given.alpha == wanted.alpha && encoding_step == 0;
    const float nodata = extras.nodata.value_or(0);

    Scratch scratch;
    PipelineCall call({op, given.type, wanted.type, wanted.channel_count()}, from.device);
    call.scalar("width", from.width).scalar("height", from.height);
    pass_channel_order(call.strided_input("input", from), given, wanted);
    call.scalar("unpremultiplies", given.alpha == AlphaKind::premultiplied && !stays_premultiplied)
        .scalar("premultiplies", wanted.alpha == AlphaKind::premultiplied && !stays_premultiplied)
        .scalar("takes_luma", given.colour_count() > wanted.colour_count())
        .scalar("encoding_step", encoding_step)
        .scalar("shift", extras.shift)
        .scalar("gain", extras.gain)
        .scalar("has_nodata", extras.nodata.has_value())
        .scalar("nodata", nodata)
        .scalar("beside_nodata", nodata > 0 ? nodata - 1 : nodata + 1)
        .scalar("restores", extras.original.has_value())
        .strided_input("original", extras.original ? *extras.original : stand_in_for_original(to, scratch))
        .scalar("has_mask", extras.mask.has_value())
        .input("mask", extras.mask.value_or(stand_in_for_mask(from)))
        .strided_output("output", to)
        .run();
}

}  // namespace

void convert_directly(const RawPixels& from, const RawPixels& to, const ConversionExtras& extras) {
    const int rest = from.device.backend() == Backend::host ? from.width % convert_group : 0;
    for (const Box& box :
         {Box{0, 0, from.width - rest, from.height}, Box{from.width - rest, 0, rest, from.height}}) {
        if (box.width > 0) {
            ConversionExtras part = extras;
            if (extras.original) {
                part.original = extras.original->region(box);
            }
            if (extras.mask) {
                part.mask = extras.mask->region(box);
            }
            convert_groups(from.region(box), to.region(box), part);
        }
    }
}

}  // namespace bromide::detail

namespace bromide {

void convert(ConstPixelView from, PixelView to) {
    using namespace detail;
    require_size(op, "the target", to.width(), to.height(), from.width(), from.height());
    const bool by_bands = is_taken_by_bands(from.format()) || is_taken_by_bands(to.format());
    if (by_bands && from.format().colour_count() != to.format().colour_count()) {
        fail(ErrorCode::shape_mismatch, op, "cannot make ", to_string(to.format()), " from ",
             to_string(from.format()));
    }
    const std::optional<RawView> from_view = as_view(from.raw()), to_view = as_view(to.raw());
    const bool in_place = same_bytes(from.raw(), to.raw());
    if (from.empty() || (in_place && from.format() == to.format())) {
        return;
    }
    if (from.format() == to.format() && from_view && to_view) {
        copy(*from_view, *to_view);
        return;
    }
    // Bands go one at a time, so in place an early one would spoil the alpha that the later ones need.
    if (!in_place || (by_bands && from.format().alpha != AlphaKind::none)) {
        require_apart(op, from.raw(), to.raw());
    }
    std::array<Scratch, 3> scratch;
    for (const Band& band : bands_of(shape_of(from.raw()), 0, small_bands)) {
        const RawPixels rows = rows_of(from.raw(), band);
        convert_on_one_device(from.device() == to.device() ? rows : carried_to(to.device(), rows, scratch),
                              rows_of(to.raw(), band), scratch[0]);
    }
}

PixelBuffer convert(ConstPixelView from, const PixelFormat& format, Arrangement arrangement) {
    PixelBuffer converted(from.width(), from.height(), format, from.device(), arrangement);
    convert(from, converted);
    return converted;
}

}  // namespace bromide
