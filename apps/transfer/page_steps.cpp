#include "transfer/page_steps.h"

#include <bromide/convert.h>
#include <bromide/look_spaces.h>

#include <algorithm>

#include "common/device_option.h"
#include "common/messages.h"
#include "transfer/bands.h"
#include "transfer/faults.h"

namespace bromide::app {

namespace {

GradeOptions with_mask(GradeOptions options, const std::optional<MaskFile>& file) {
    if (file) {
        options.mask = file->mask();
    }
    return options;
}

}  // namespace

PageSteps::PageSteps(const TransferOptions& options)
    : options_(options),
      reader_(options.loading),
      references_(options, reader_),
      device_(open_for_files(options.device)),
      mask_(options.mask.empty() ? std::nullopt : std::optional(MaskFile(options.mask, reader_))),
      grader_(with_mask(options.grading, mask_), device_) {
    warnings_.about(options.mask, grader_.warnings());
}

int PageSteps::colours_of(const Page& page) {
    const int own = page.format().colour_count();
    if (is_grey_or_rgb(own) || options_.grading.method != Method::histogram || options_.has_fixed_look()) {
        return as_grey_or_rgb(own);
    }
    // A grey reference serves every band.
    const int theirs = options_.references.empty() ? own : references_.colour_count();
    return theirs == 1 ? own : std::min(own, theirs);
}

Grader PageSteps::grader_for(const Page& page) const {
    return grader_.with_nodata(nodata_of(page, options_));
}

/// Otherwise it goes in strips, which leave the source's pixels there to be looked at again.
bool PageSteps::is_graded_in_place(const Page& page) {
    return page.is_in_memory() && page.format().channels != Channels::bands && !page.metadata.nodata;
}

std::optional<Page> PageSteps::next_page(Input& input, std::optional<Page> used) {
    std::optional<Page> page = input.next(std::move(used));
    if (!page) {
        return page;
    }
    const SampleType type = page->format().type;
    if (const std::optional<float> nodata = replace_nodata(*page, options_);
        nodata && !holds_value(type, *nodata)) {
        throw UnsuitedPhoto(type == SampleType::uint8 && *nodata > 255
                                ? "it has 8 bits, and --nodata is above 255"
                                : "its samples cannot have the value of --nodata");
    }
    if (mask_) {
        mask_->align(*page);
    }
    if (is_graded_in_place(*page) && page->pixels().device() != device_) {
        page->pixels() = page->pixels().to(device_);
    }
    return page;
}

SourceKind PageSteps::kind_of(const Page& page, const std::string& name) {
    return {page.metadata, colours_of(page), page.format().type, shown_name(name)};
}

Measurement PageSteps::measure_with(const Grader& grader, Page& page, int colours, const Progress& progress) {
    const std::optional<double> stray = stray_nodata_of(page, colours);
    if (!stray && page.is_in_memory() && page.pixels().device() == device_ &&
        colours == page.format().colour_count()) {
        Measurement measured = grader.measure(page.pixels());
        if (progress) {
            progress(1);
        }
        return measured;
    }
    // The first pass over the strips is usually the only one, and the library gives it half of the progress.
    return grader.measure(strips_of(page, colours, stray, device_),
                          [&](double share) { return !progress || progress(std::min(2 * share, 1.0)); });
}

Measurement PageSteps::measure(Page& page, const std::string& name, const Progress& progress) {
    Measurement measured =
        naming_file(name, [&] { return measure_with(grader_for(page), page, colours_of(page), progress); });
    warnings_.about(name, measured.warnings);
    return measured;
}

std::unique_ptr<FixedLook> PageSteps::load_fixed_look() {
    if (options_.lut.empty()) {
        return learn_edit();
    }
    const std::string& space = options_.lut_space;
    return std::make_unique<FixedLook>(
        grader_, load_table(options_.lut),
        space.empty() ? std::nullopt : std::optional(colour_space_named(space)));
}

std::unique_ptr<FixedLook> PageSteps::learn_edit() {
    const std::string& name = options_.before;
    // --mask is for the sources, and --strength and --only go in later.
    GradeOptions learning{Method::pair};
    learning.max_slope = options_.grading.max_slope;
    const Grader learner(learning, device_);

    SourceKind kind;
    const Colours before = naming_file(name, [&] {
        Input input(name, reader_);
        Page page = input.next().value();
        warn(input.new_warnings());
        if (input.is_sequence()) {
            warn({shown_name(name) + ": the edit is learnt from its first frame"});
        }
        kind = kind_of(page, name);
        return measure_with(learner.with_nodata(nodata_of(page, options_)), page, kind.colours).colours;
    });
    if (before.count() == 0) {
        throw JobFailure(shown_name(name) + ": every pixel is transparent or nodata, so it shows no edit");
    }
    const std::shared_ptr<const MeasuredReferences> after = references_for(kind);
    const std::string both = shown_name(name) + " and " + shown_name(options_.references.at(0));
    try {
        return std::make_unique<FixedLook>(grader_, learner.fit(before, after->pooled).look(),
                                           options_.as_stored ? std::nullopt : std::optional(kind.metadata));
    } catch (const Error& error) {
        const bool do_not_line_up = error.code() == ErrorCode::shape_mismatch;
        throw JobFailure(with_file_name(both, error.what()) +
                         (do_not_line_up ? " (leave out --before, and add --method distribution)" : ""));
    }
}

void PageSteps::hint_if_unlike(Page& page, const std::string& name) {
    // Maps and scans are what `histogram` is for, and a large one would take long to read once more.
    if (!is_graded_in_place(page) || page.metadata.is_on_map) {
        return;
    }
    const std::shared_ptr<const MeasuredReferences> references = references_for(kind_of(page, name));
    try {
        const Colours source = grader_.with_method(Method::automatic).measure(page.pixels()).colours;
        if (choose_method(source, references->for_hint.colours()).look_unlike) {
            report(transfer_name, "hint: the pictures look unlike, so --method auto may suit them better");
        }
    } catch (const Error&) {
        // Too little may be measured to judge by, and the job itself does not need the answer.
        return;
    }
}

void PageSteps::write_lut(Look look, const Metadata& space) const {
    if (!options_.lut_space.empty()) {
        for (const std::string& warning : convert_look(look, space, colour_space_named(options_.lut_space))) {
            warn({options_.save_lut + ": " + warning});
        }
    }
    warn(or_stop_the_job(
        [&] { return save_cube(look, std::filesystem::u8path(options_.save_lut), options_.cube); }));
}

void PageSteps::write_preview(Page& page, const Grade& grade, const std::string& name) {
    const Grader grader = grader_for(page);
    const SourceKind kind = kind_of(page, name);
    PixelBuffer pixels = first_bands(page.pixels().to(Device()), kind.colours);
    if (const std::optional<double> stray = stray_nodata_of(page, kind.colours)) {
        spread_nodata(pixels, *stray);
    }
    pixels = pixels.to(device_);
    const auto panel = [&](const char* title) {
        return PreviewPanel{title, thumbnail(pixels, page.metadata),
                            grader.with_method(Method::histogram).measure(pixels).colours.levels};
    };
    std::vector<PreviewPanel> panels = references_.panels_for(kind, device_);
    panels.insert(panels.begin(), panel("Source"));
    warnings_.about(name, grader.apply(pixels, grade, pixels));
    panels.push_back(panel("Result"));
    // Of bands that are matched alone, the histograms and the curve are the first one's.
    const Look& look = grade.look().bands.empty() ? grade.look() : grade.look().bands[0];
    warn(or_stop_the_job(
        [&] { return save(draw_preview(panels, look), std::filesystem::u8path(options_.preview)); }));
}

void PageSteps::grade_and_write(Page& page, const Grade& grade, const std::string& name, Output& output,
                                const Progress& progress) {
    const Grader grader = grader_for(page);
    output.begin_page(page);
    if (is_graded_in_place(page)) {
        warnings_.about(name, grader.apply(page.pixels(), grade, page.pixels()));
        output.write_rows(page.pixels());
        progress(1);
        return;
    }

    const int colours = colours_of(page), all = page.format().colour_count();
    if (colours < all) {
        const std::string why = options_.has_fixed_look() || options_.grading.method != Method::histogram
                                    ? "this look is for red, green and blue"
                                    : "the reference has no more";
        warnings_.add(shown_name(name) + ": of its " + std::to_string(all) + " bands, only " +
                      its_first_bands(colours) + " changed, since " + why);
    }
    const std::optional<float> nodata =
        page.metadata.nodata && colours == 3 ? nodata_of(page, options_) : std::nullopt;
    // Curves keep the bands apart, and any other look would carry nodata from one band into the others.
    const bool mixes_bands = !grade.look().is_per_channel() || options_.grading.keep_detail;
    const std::optional<double> stray = mixes_bands ? stray_nodata_of(page, colours) : std::nullopt;
    const TiledPicture stored = page.strips();
    PixelBuffer buffer;
    const auto write = [&](const Box& box, ConstPixelView graded) {
        if (colours == all && !nodata && graded.device() == Device()) {
            output.write_rows(graded);
            return;
        }
        if (buffer.empty()) {
            buffer = PixelBuffer(box.width, box.height, page.format());
        }
        const PixelView result = buffer.region({0, 0, box.width, box.height});
        if (colours == all) {
            convert(graded, result);
        } else {
            PixelBuffer on_host(box.width, box.height, graded.format());
            convert(graded, on_host);
            convert(stored.read(box), result);
            put_first_bands(on_host, result);
        }
        if (nodata) {
            keep_nodata_by_band(stored.read(box), *nodata, stray.has_value(), result);
        }
        output.write_rows(result);
    };
    warnings_.about(name, grader.apply(strips_of(page, colours, stray, device_), grade, write, progress));
}

}  // namespace bromide::app
