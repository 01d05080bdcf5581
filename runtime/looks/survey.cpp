#include "looks/survey.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "looks/selection.h"
#include "looks/thumbnail.h"

namespace bromide::detail {

namespace {

/// Enough samples that a value with a thousandth of the pixels is nearly sure to be among them.
Thumbnail blank_for_ties(int width, int height) {
    constexpr double wanted = 16384;
    const double step = std::sqrt(width / wanted * height);
    return blank_thumbnail(width, height, static_cast<int>(std::max(width, height) / std::max(step, 1.0)));
}

}  // namespace

Survey::Survey(int picture_width, int picture_height, const PixelFormat& format, Method method,
               const MeasureOptions& options)
    : picture_width_(picture_width),
      picture_height_(picture_height),
      format_(format),
      options_{{}, options.nodata, options.as_grey, options.weigh_by_mask},
      is_sampling_(has_thumbnail(method)) {
    require_nodata("measure", format.type, options.nodata);
    const bool by_bands = is_taken_by_bands(format);
    if (by_bands && method != Method::histogram) {
        fail(ErrorCode::invalid_argument, "measure",
             "this method mixes red, green and blue, and the picture has ", format.bands,
             " bands; the method histogram matches each band alone");
    }
    const PixelFormat of_group =
        by_bands ? PixelFormat{format.type, Channels::grey, format.alpha, format.encoding} : format;
    for (int group = 0; group < (by_bands ? format.bands : 1); ++group) {
        tallies_.emplace_back(method, of_group, options_);
    }
    if (is_sampling_) {
        thumbnail_ = blank_thumbnail(picture_width, picture_height, thumbnail_side);
    }
}

RawPixels Survey::group_of(const RawPixels& pixels, int group) const {
    return is_taken_by_bands(format_) ? band_of(pixels, group) : pixels;
}

void Survey::count(const RawPixels& pixels, const OptionalMask& mask, const ProgressPart& progress) {
    const auto groups = static_cast<double>(tallies_.size());
    for (int group = 0; group < groups && !pixels.empty(); ++group) {
        if (!tallies_[group].is_done() && !tallies_[group].looks_for_ties()) {
            count_group(group_of(pixels, group), mask, tallies_[group],
                        progress.between(group / groups, (group + 1) / groups));
        }
    }
}

void Survey::count_group(const RawPixels& pixels, const OptionalMask& mask, Tally& tally,
                         const ProgressPart& progress) {
    const PixelFormat working = working_format(pixels.format);
    const std::optional<RawView> reversed =
        tally.takes_reversed() ? as_reversed_working(pixels, working) : std::nullopt;
    const std::optional<RawView> direct = reversed ? reversed : as_working(pixels, working);
    const bool chooses = may_lack_pixels(working, options_.nodata);
    const bool whole = direct && !chooses && !tally.makes_images() && !progress.is_watched();

    for (const Band& band : whole ? one_band(pixels.height) : bands_of(shape_of(pixels), 0, counting_bands)) {
        const WorkingPixels rows =
            direct ? WorkingPixels{band.rows_of(*direct), working, options_.nodata}
                   : to_working(rows_of(pixels, band), working, options_.nodata, working_);
        Subject subject{rows.view, working.type, rows_of(mask, band), reversed.has_value()};
        if (chooses) {
            const RawView chosen = chosen_.like(rows.view, SampleType::uint8, 1);
            choose_pixels(rows, subject.mask, options_.weigh_by_mask, chosen);
            subject.mask = chosen;
        }
        tally.count(subject);
        progress.report(static_cast<double>(band.top + band.height) / pixels.height);
    }
}

void Survey::sample(const RawPixels& tile, int x, int y, const OptionalMask& mask) {
    if (is_sampling_) {
        sample_tile(tile, x, y, mask, options_, thumbnail_);
    }
    for (auto& [group, samples] : tie_samples_) {
        sample_tile(group_of(tile, group), x, y, mask, options_, samples);
    }
}

PassState Survey::pass_state() {
    PassState state;
    for (Tally& tally : tallies_) {
        tally.list_pass_state(state);
    }
    if (is_sampling_) {
        state.thumbnails.push_back(&thumbnail_);
    }
    for (auto& [group, samples] : tie_samples_) {
        state.thumbnails.push_back(&samples);
    }
    return state;
}

bool Survey::next_pass() {
    is_sampling_ = false;
    for (const auto& [group, samples] : std::exchange(tie_samples_, {})) {
        tallies_[group].place_ties(samples);
    }
    for (int group = 0; group < static_cast<int>(tallies_.size()); ++group) {
        tallies_[group].next_pass();
        if (tallies_[group].looks_for_ties()) {
            tie_samples_[group] = blank_for_ties(picture_width_, picture_height_);
        }
    }
    return !std::all_of(tallies_.begin(), tallies_.end(), std::mem_fn(&Tally::is_done));
}

double Survey::share_after_pass() const {
    double share = 1;
    for (const Tally& tally : tallies_) {
        share = std::min(share, tally.share_after_pass());
    }
    return share;
}

Colours Survey::colours() const {
    if (!is_taken_by_bands(format_)) {
        Colours colours = tallies_[0].colours();
        colours.thumbnail = thumbnail_;
        return colours;
    }
    Colours colours{Method::histogram, tallies_[0].colours().levels, {}, {}};
    colours.pixel_weight = tallies_[0].colours().pixel_weight;
    for (const Tally& tally : tallies_) {
        colours.bands.push_back(tally.colours());
    }
    return colours;
}

}  // namespace bromide::detail
