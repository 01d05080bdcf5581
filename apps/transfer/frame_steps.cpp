#include "transfer/frame_steps.h"

#include <bromide/look_spaces.h>

#include <algorithm>

#include "common/device_option.h"
#include "common/file_options.h"
#include "common/messages.h"
#include "common/pictures.h"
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

FrameSteps::FrameSteps(const TransferOptions& options)
    : options_(options),
      reader_(options.loading),
      references_(options, reader_),
      device_(open_for_files(options.device)),
      mask_(options.mask.empty() ? std::nullopt : std::optional(MaskFile(options.mask, reader_))),
      grader_(with_mask(options.grading, mask_), device_) {
    warn_about(options.mask, grader_.warnings());
}

Photo FrameSteps::load(const Frame& frame, int threads) {
    Photo photo = reader_.load(frame.source, threads);
    if (options_.grading.nodata > 255 && std::holds_alternative<Image<uint8_t>>(photo.pixels)) {
        throw UnsuitedPhoto("it has 8 bits, and --nodata is above 255");
    }
    if (mask_) {
        mask_->align(photo);
    }
    move_to(device_, photo);
    return photo;
}

Measurement FrameSteps::measure(const Photo& photo, const Frame& frame) const {
    Measurement measured = naming_file(frame.source, [&] { return grader_.measure(photo.view()); });
    warn_about(frame.source, measured.warnings);
    return measured;
}

std::unique_ptr<FixedLook> FrameSteps::load_fixed_look() {
    if (options_.lut.empty()) {
        return learn_edit();
    }
    const std::string& space = options_.lut_space;
    return std::make_unique<FixedLook>(
        grader_, load_table(options_.lut),
        space.empty() ? std::nullopt : std::optional(colour_space_named(space)));
}

std::unique_ptr<FixedLook> FrameSteps::learn_edit() {
    const std::string& name = options_.before;
    // --mask is for the sources, and --strength and --only go in later.
    GradeOptions learning{Method::pair};
    learning.max_slope = options_.grading.max_slope;
    learning.nodata = options_.grading.nodata;
    const Grader learner(learning, device_);

    SourceKind kind;
    const Colours before = naming_file(name, [&] {
        Photo photo = reader_.load(name);
        warn(photo.warnings);
        kind = SourceKind::of(photo, name);
        move_to(device_, photo);
        return learner.measure(photo.view()).colours;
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

void FrameSteps::hint_if_unlike(const Photo& photo, const Frame& frame) {
    const std::shared_ptr<const MeasuredReferences> references =
        references_for(SourceKind::of(photo, frame.source));
    try {
        const Colours source = grader_.with_method(Method::automatic).measure(photo.view()).colours;
        if (choose_method(source, references->for_hint.colours()).look_unlike) {
            report(transfer_name, "hint: the pictures look unlike, so --method auto may suit them better");
        }
    } catch (const Error&) {
        // Too little may be measured to judge by, and the job itself does not need the answer.
        return;
    }
}

PreviewPanel FrameSteps::panel_of(const char* title, const Photo& photo) const {
    return {title, thumbnail(photo),
            grader_.with_method(Method::histogram).measure(photo.view()).colours.levels};
}

void FrameSteps::write_lut(Look look, const Metadata& space) const {
    if (!options_.lut_space.empty()) {
        for (const std::string& warning : convert_look(look, space, colour_space_named(options_.lut_space))) {
            warn({options_.save_lut + ": " + warning});
        }
    }
    warn(or_stop_the_job([&] { return save_cube(look, options_.save_lut, options_.cube); }));
}

void FrameSteps::write(const Photo& photo, const Frame& frame, int threads) {
    SaveOptions saving = options_.saving;
    saving.threads = threads;
    const bool to_stdout = frame.output == standard_stream;
    const std::optional<FileFormat> format =
        to_stdout ? format_to_write(options_.format, frame.source, reader_) : output_format(frame.output);
    try {
        warn(to_stdout && format ? write_to_stdout(photo, *format, saving)
                                 : save(photo, frame.output, saving));
    } catch (const FileError& error) {
        if (is_batch(options_) && (error.affects_folder() || error.cause() == std::errc::file_too_large)) {
            throw JobFailure(error.what() + std::string("; the job stops here. Once that is mended, "
                                                        "the same command with --skip-existing finishes it"));
        }
        throw;
    }
    if (options_.grading.nodata && format == FileFormat::jpeg) {
        warn({(to_stdout ? "stdout" : frame.output) +
              ": JPEG is lossy, so not all nodata pixels keep their value"});
    }
}

void FrameSteps::grade_and_write(Photo photo, const Grade& grade, const Frame& frame, bool with_preview,
                                 int threads) {
    const auto apply = [&] {
        const PixelView pixels = photo.view();
        warn_about(frame.source, grader_.apply(pixels, grade, pixels));
    };
    if (with_preview) {
        std::vector<PreviewPanel> panels =
            references_.panels_for(SourceKind::of(photo, frame.source), device_);
        panels.insert(panels.begin(), panel_of("Source", photo));
        apply();
        panels.push_back(panel_of("Result", photo));
        warn(or_stop_the_job([&] { return save(draw_preview(panels, grade.look()), options_.preview); }));
    } else if (!frame.output.empty()) {
        apply();
    }
    if (!frame.output.empty()) {
        write(photo, frame, threads);
    }
    if (std::count(options_.references.begin(), options_.references.end(), frame.source) == 0) {
        reader_.forget(frame.source);
    }
}

}  // namespace bromide::app
