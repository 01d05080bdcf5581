// Takes pixels of any layout through a LookPass: as they are where it can, and otherwise converted, a band of
// rows at a time.

#include <bromide/apply.h>

#include <algorithm>

#include "checks.h"
#include "looks/look_cache.h"
#include "looks/look_pass.h"
#include "looks/selection.h"
#include "pixels/conversion.h"
#include "progress_part.h"

namespace bromide {

using namespace detail;

namespace {

constexpr std::string_view op = "apply_look";

bool changes_nothing(const Look& look, const ApplyOptions& options) {
    return look.strength == 0 || options.strength == 0 ||
           (look.is_global() && look.curves.empty() && look.grid.size == 0 && look.input_curves.empty() &&
            look.output_curves.empty());
}

/// One call, for pixels that are grey or have three colours.
class Application {
public:
    /// `inside` is the part of `pixels` that `out` is made from, and `tile` is its place in the picture.
    Application(const RawPixels& pixels, const Box& inside, const Tile& tile, const RawPixels& out,
                const LookCache& cache, const ApplyOptions& options)
        : pixels_(pixels),
          inside_(inside),
          tile_(tile),
          out_(out),
          options_(options),
          working_(working_format_for(cache)),
          reversed_(takes_reversed(cache.look)),
          source_view_(view_of(pixels)),
          out_view_(view_of(out)),
          pass_(cache.tables({working_.type, working_.channel_count(), reversed_, pixels.device}),
                pass_options(cache.look)) {}

    void run(const ProgressPart& progress) {
        // The whole source is sampled before any of it is written, so the work may be in place.
        const double sampling = options_.keep_detail ? 0.4 : 0;
        if (options_.keep_detail) {
            pass_.use_filter(sampled_filter(progress.between(0, sampling)));
        }
        const bool whole =
            is_direct() && !progress.is_watched() && pass_.is_single_pass(options_.nodata.has_value());
        RawView shape = shape_of(out_);
        shape.channels = working_.channel_count();
        for (const Band& band : whole ? one_band(out_.height) : bands_of(shape, 0, small_bands)) {
            apply({0, band.top, out_.width, band.height});
            progress.between(sampling, 1).report(static_cast<double>(band.top + band.height) / out_.height);
        }
    }

private:
    PixelFormat working_format_for(const LookCache& cache) const {
        PixelFormat working = working_format(pixels_.format);
        if (working.channels == Channels::grey && !cache.treats_channels_alike &&
            !suits_grey(cache.look, working.type)) {
            working.channels = Channels::rgb;
        }
        if (working.channels == Channels::rgb && !suits_integers(cache.look) &&
            !takes_field_in_one_pass(cache.look, working.type)) {
            working.type = SampleType::float32;
        }
        return working;
    }

    /// Whether `apply_grid_and_field` can do all that is asked.
    bool takes_field_in_one_pass(const Look& look, SampleType type) const {
        return type == SampleType::uint8 && pixels_.device.backend() == Backend::host &&
               look.input_curves.empty() && look.curves.empty() && look.output_curves.empty() &&
               look.only == Only::all && !options_.nodata && !options_.dither_seed && !options_.keep_detail;
    }

    /// The order of the channels goes into the look's tables, unless a luma is needed.
    bool takes_reversed(const Look& look) const {
        return look.only == Only::all && !options_.keep_detail && as_reversed_working(pixels_, working_) &&
               as_reversed_working(out_, working_);
    }

    std::optional<RawView> view_of(const RawPixels& pixels) const {
        return reversed_ ? as_reversed_working(pixels, working_) : as_working(pixels, working_);
    }

    bool is_direct() const { return source_view_ && out_view_; }

    PassOptions pass_options(const Look& look) const {
        PassOptions pass{options_.strength, options_.dither_seed, 0, look.range, options_.keep_detail};
        const SampleType stored = pixels_.format.type;
        if (!facts_of(stored).is_float) {
            pass.dither_width = static_cast<float>(full_scale(working_.type) / full_scale(stored));
            pass.range = {std::max(look.range.min, stored == SampleType::int16 ? -1.0F : 0.0F), 1};
        }
        return pass;
    }

    WorkingPixels load(const Box& box) {
        if (is_direct()) {
            return {source_view_.value().region(box), working_, options_.nodata};
        }
        return working_copy(pixels_.region(box), working_, options_.nodata, scratch_);
    }

    DetailFilter sampled_filter(const ProgressPart& progress) {
        const Box source{tile_.box.x - inside_.x, tile_.box.y - inside_.y, pixels_.width, pixels_.height};
        DetailFilter filter({source, tile_.picture_width, tile_.picture_height});
        for (const Band& band : filter.bands(shape_of(pixels_))) {
            filter.sample(load({0, band.top, source.width, band.height}), band);
            progress.report(static_cast<double>(band.top + band.height) / source.height);
        }
        return filter;
    }

    /// `rows` are the output's.
    void apply(const Box& rows) {
        const Box inside{inside_.x, inside_.y + rows.y, rows.width, rows.height};
        const Tile place{{tile_.box.x, tile_.box.y + rows.y, rows.width, rows.height},
                         tile_.picture_width,
                         tile_.picture_height};
        const std::optional<RawView> mask =
            options_.mask ? std::optional(options_.mask->raw().region(rows)) : std::nullopt;
        const WorkingPixels source = load(inside);
        pass_.run({source, is_direct() ? out_view_.value().region(rows) : source.view, mask, place});
        if (!is_direct()) {
            convert_directly(
                as_pixels(source.view, working_), out_.region(rows),
                {0, 1, source.nodata ? std::nullopt : options_.nodata, pixels_.region(inside), mask});
        }
    }

    const RawPixels& pixels_;
    Box inside_;
    Tile tile_;
    const RawPixels& out_;
    const ApplyOptions& options_;
    PixelFormat working_;
    bool reversed_;
    std::optional<RawView> source_view_, out_view_;
    LookPass pass_;
    Scratch scratch_;
};

/// Whether each plane can take its own curve as a grey picture, which needs no conversion.
bool goes_plane_by_plane(const RawPixels& pixels, const RawPixels& out, const Look& look,
                         const ApplyOptions& options) {
    const auto has_grey_planes = [](const RawPixels& planes) {
        const RawPixels first = slot_of(planes, 0);
        return planes.width > 1 && as_working(first, working_format(first.format));
    };
    return pixels.format.colour_count() > 1 && pixels.format.alpha != AlphaKind::premultiplied &&
           !options.keep_detail &&
           (is_taken_by_bands(pixels.format) || (look.is_per_channel() && !options.nodata)) &&
           has_grey_planes(pixels) && has_grey_planes(out);
}

void require_fitting_output(const RawPixels& pixels, const Box& source, const Tile& tile,
                            const RawPixels& out) {
    if (out.format != pixels.format) {
        fail(ErrorCode::shape_mismatch, op, "the output is ", to_string(out.format), ", and must be ",
             to_string(pixels.format));
    }
    require_size(op, "the output", out.width, out.height, tile.box.width, tile.box.height);
    require_size(op, "the input, which is the tile's source_box,", pixels.width, pixels.height, source.width,
                 source.height);
    require_device(op, "the output", shape_of(out), pixels.device);
    if (!same_bytes(pixels, out)) {
        require_apart(op, pixels, out);
    }
}

}  // namespace

Box source_box(const ApplyOptions& options) {
    if (!options.tile) {
        fail(ErrorCode::invalid_argument, "source_box", "options.tile is not set");
    }
    const Tile& tile = *options.tile;
    require_inside("options.tile", tile.box, tile.picture_width, tile.picture_height);
    return with_margin(tile.box, options.keep_detail ? detail_reach(tile) : 0, tile.picture_width,
                       tile.picture_height);
}

void apply_look(ConstPixelView given, const PreparedLook& prepared, PixelView result,
                const ApplyOptions& options) {
    const RawPixels &pixels = given.raw(), &out = result.raw();
    const Tile tile =
        options.tile.value_or(Tile{{0, 0, pixels.width, pixels.height}, pixels.width, pixels.height});
    const Box source = options.tile ? source_box(options) : tile.box;
    require_fitting_output(pixels, source, tile, out);
    require_nodata(op, pixels.format.type, options.nodata);
    require_between(op, "options.strength", options.strength, 0, 1);
    require_mask(op, options.mask, out);
    if (options.mask) {
        require_apart(op, ConstPixelView(*options.mask).raw(), out);
    }
    const LookCache& cache = prepared.cache();
    const Look& look = cache.look;
    const int colours = pixels.format.colour_count();
    if (!look.bands.empty() && static_cast<int>(look.bands.size()) != colours) {
        fail(ErrorCode::shape_mismatch, op, "the look is for ", look.bands.size(),
             " bands, and the pixels are ", to_string(pixels.format));
    }
    if (look.bands.empty() && is_taken_by_bands(pixels.format) && !cache.treats_channels_alike) {
        fail(ErrorCode::shape_mismatch, op, "the look is for red, green and blue, and the pixels have ",
             colours, " bands");
    }
    if (out.empty()) {
        return;
    }

    const Box inside{tile.box.x - source.x, tile.box.y - source.y, tile.box.width, tile.box.height};
    const ProgressPart progress(op, options.progress);
    const auto apply = [&](const RawPixels& from, const RawPixels& to, const LookCache& own,
                           const ProgressPart& part) {
        if (changes_nothing(own.look, options)) {
            convert(ConstPixelView(from.region(inside)), PixelView(to));
            part.report(1);
        } else {
            Application(from, inside, tile, to, own, options).run(part);
        }
    };
    const bool by_planes = goes_plane_by_plane(pixels, out, look, options);
    if (!by_planes && look.bands.empty() && !is_taken_by_bands(pixels.format)) {
        apply(pixels, out, cache, progress);
        return;
    }
    for (int band = 0; band < colours; ++band) {
        const auto part_of = [&](const RawPixels& whole) {
            return by_planes ? slot_of(whole, slot_of_colour(whole.format, band)) : band_of(whole, band);
        };
        apply(part_of(pixels), part_of(out), cache.treats_channels_alike ? cache : cache.of_band(band),
              progress.between(static_cast<double>(band) / colours, (band + 1.0) / colours));
    }
    if (by_planes && pixels.format.alpha != AlphaKind::none) {
        const int slot = slot_of_alpha(pixels.format);
        convert(ConstPixelView(slot_of(pixels, slot)), PixelView(slot_of(out, slot)));
    }
}

void detail::apply_look(const RawView& image, const RawLook& baked, const RawView& out,
                        const ApplyOptions& options) {
    if (baked.channels != image.channels) {
        fail(ErrorCode::shape_mismatch, op, "the look was not baked for ", image.channels, " channels");
    }
    if (baked.device != image.device) {
        fail(ErrorCode::device_mismatch, op, "the look was baked on ", baked.device.info().id(),
             ", and the image is on ", image.device.info().id());
    }
    if (!options.tile) {
        require_elementwise_output(op, image, out);
    }
    bromide::apply_look(photo_pixels(op, image, baked.type), baked.look,
                        PixelView(photo_pixels(op, out, baked.type).raw()), options);
}

}  // namespace bromide
