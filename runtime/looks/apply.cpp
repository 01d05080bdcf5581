#include <bromide/apply.h>
#include <bromide/colours.h>

#include <algorithm>

#include "checks.h"
#include "looks/baked_look.h"
#include "looks/masks.h"
#include "ops/windows.h"
#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/add_change.h"
#include "pipelines/look_change.h"
#include "pipelines/map_colour_words.h"
#include "pipelines/map_colours.h"

namespace bromide::detail {

namespace {

constexpr std::string_view op = "apply_look";
constexpr SampleType real = SampleType::float32;

/// Under `keep_detail`, variations of less than this share of white count as detail.
constexpr float detail_contrast = 0.03F;

/// Wider than a JPEG's blocks of chroma, and in a large photo wider than its bands.
int detail_radius(const RawView& image) {
    return std::max(12, std::max(image.width, image.height) / 100);
}

void map_pixels(const RawView& image, const RawLook& look, const RawView& out) {
    PipelineCall call({"map_colours", look.type, look.type, image.channels}, image.device);
    look.grid().pass(call.input(image)).output(out).run();
}

/// The columns of `out` that are whole 32-bit words, if any.
Box whole_words_of(const RawView& out) {
    for (int x = 0; x < std::min(4, out.width); ++x) {
        const Box box{x, 0, out.channels == 4 ? out.width - x : (out.width - x) / 4 * 4, out.height};
        if (box.width > 0 && is_aligned(out.region(box), 4)) {
            return box;
        }
    }
    return {};
}

void map_words(const RawView& image, const RawLook& look, RawView out) {
    out.width = static_cast<int>(out.row_samples() / 4);
    out.channels = 4;
    PipelineCall({"map_colour_words", look.type, SampleType::uint32, image.channels}, image.device)
        .input(image)
        .whole_input(look.packed_nodes())
        .scalar(look.look.grid.size)
        .output(in_parts(out, 4))
        .run();
}

void map_colours(const RawView& image, const RawLook& look, const RawView& out) {
    const bool as_words = image.device.backend() != Backend::host && look.type == SampleType::uint8 &&
                          image.height <= 65535 && !look.packed_nodes().empty();
    const Box words = as_words ? whole_words_of(out) : Box{};
    if (words.width > 0) {
        map_words(image.region(words), look, out.region(words));
    }
    const int end = words.x + words.width;
    for (const Box& rest : {Box{0, 0, words.x, image.height}, Box{end, 0, image.width - end, image.height}}) {
        if (rest.width > 0) {
            map_pixels(image.region(rest), look, out.region(rest));
        }
    }
}

/// The look in two steps, with the change as floats between them.
class Change {
public:
    Change(const RawView& image, const RawLook& look, const ApplyOptions& options)
        : image_(image),
          look_(look),
          options_(options),
          dithered_(options.dither_seed && look.type != real),
          seed_(static_cast<int>(options.dither_seed.value_or(0))),
          bands_(bands_of(image, 0)) {}

    void make(const RawView& out) const {
        BandScratch change(bands_), shaped(bands_);
        for (const Band& band : bands_) {
            const RawView rows = change.like(band.rows_of(image_), real);
            find(band, dithered_, shaped, rows);
            add(band, rows, false, band.rows_of(out));
        }
    }

    /// The filter would smooth dither away, so that comes after it.
    void make_keeping_detail(const RawView& out) const {
        const auto floats = [&] {
            return Storage(image_.width, image_.height, image_.channels, 4, image_.device);
        };
        const Storage change = floats(), filtered = floats();
        BandScratch shaped(bands_);
        for (const Band& band : bands_) {
            find(band, false, shaped, band.rows_of(change.view()));
        }
        const Image<uint8_t> seen = seen_pixels();
        const RawView mask = seen.view().raw();
        guided_filter_within(seen.empty() ? nullptr : &mask, change.view(), real, image_, look_.type,
                             detail_radius(image_), detail_contrast * detail_contrast, filtered.view());
        for (const Band& band : bands_) {
            add(band, band.rows_of(filtered.view()), dithered_, band.rows_of(out));
        }
    }

private:
    /// Empty if that is all of them, since a mask doubles the filter's time.
    Image<uint8_t> seen_pixels() const {
        if (!may_lack_pixels(image_, look_.type, options_.nodata)) {
            return {};
        }
        Image<uint8_t> seen = measured_pixels(image_, look_.type, {{}, options_.nodata});
        return bromide::histogram(seen).count(0) > 0 ? std::move(seen) : Image<uint8_t>();
    }

    RawView after_curves(const RawView& rows, bool dithered, BandScratch& scratch) const {
        if (look_.type != real) {
            return look_.level_table(dithered);
        }
        if (look_.look.curves.empty()) {
            return rows;
        }
        const RawView shaped = scratch.like(rows, real);
        transfer(rows, real, look_.curves(), shaped);
        return shaped;
    }

    void find(const Band& band, bool dithered, BandScratch& scratch, const RawView& change) const {
        const Look& look = look_.look;
        const RawView rows = band.rows_of(image_), shaped = after_curves(rows, dithered, scratch);
        PipelineCall call(
            {"look_change", look_.type, real, rows.channels, look.grid.size != 0 ? "grid" : "curves"},
            rows.device);
        look_.grid()
            .pass(call.input(rows).input(shaped))
            .scalar(look.only == Only::tone)
            .scalar(look.only == Only::colour)
            .scalar(look.strength)
            .scalar(seed_)
            .scalar(band.top)
            .output(change)
            .run();
    }

    void add(const Band& band, const RawView& change, bool dithered, const RawView& out) const {
        const RawView rows = band.rows_of(image_);
        // Without a mask the change's bytes stand in for it, and their values go unused.
        PipelineCall({"add_change", look_.type, look_.type, rows.channels}, rows.device)
            .input(rows)
            .input(change)
            .input(options_.mask ? band.rows_of(options_.mask->raw()) : in_parts(change, 1))
            .scalar(options_.mask.has_value())
            .scalar(options_.nodata.has_value())
            .scalar(options_.nodata.value_or(0))
            .scalar(dithered ? 1.0F : 0.0F)
            .scalar(seed_)
            .scalar(band.top)
            .output(out)
            .run();
    }

    const RawView& image_;
    const RawLook& look_;
    const ApplyOptions& options_;
    bool dithered_;
    int seed_;
    std::vector<Band> bands_;
};

}  // namespace

void apply_look(const RawView& image, const RawLook& baked, const RawView& out, const ApplyOptions& options) {
    if (baked.channels != image.channels) {
        fail(ErrorCode::shape_mismatch, op, "the look was not baked for ", image.channels, " channels");
    }
    if (baked.device != image.device) {
        fail(ErrorCode::device_mismatch, op, "the look was baked on ", baked.device.info().id(),
             ", and the image is on ", image.device.info().id());
    }
    require_elementwise_output(op, image, out);
    require_selection(op, image, baked.type, options.mask, options.nodata);
    if (options.mask) {
        require_apart(op, options.mask->raw(), out);
    }
    if (image.empty()) {
        return;
    }

    const Look& look = baked.look;
    const bool by_colour_alone =
        !options.mask && !options.nodata && !options.dither_seed && !options.keep_detail;
    const bool one_lookup = by_colour_alone && look.only == Only::all;
    if (look.strength == 0 || (look.curves.empty() && look.grid.size == 0)) {
        copy(image, out);
    } else if (one_lookup && look.grid.size == 0 && (look.strength == 1 || baked.type != real)) {
        transfer(image, baked.type, baked.curves(), out);
    } else if (one_lookup && look.curves.empty() && look.strength == 1) {
        for_each_piece({image, out}, [&](const Views& piece) { map_colours(piece[0], baked, piece[1]); });
    } else if (options.keep_detail) {
        Change(image, baked, options).make_keeping_detail(out);
    } else {
        Change(image, baked, options).make(out);
    }
}

}  // namespace bromide::detail
