#include <cfloat>

#include "common/choice_option.h"
#include "common/command.h"
#include "common/device_option.h"
#include "common/file_options.h"
#include "common/number_option.h"
#include "transfer/job.h"
#include "transfer/usage.h"

namespace bromide::app {
namespace {

/// An empty name, as from a shell variable that is not set, must not pass for an option left out.
template <class Names>
CLI::Option* add_file(CLI::App& command, const char* name, Names& names, const char* meaning) {
    return command.add_option(name, names, meaning)->type_name("FILE")->check([](const std::string& file) {
        return file.empty() ? "the name is empty" : "";
    });
}

void define_look(CLI::App& command, TransferOptions& options) {
    GradeOptions& grading = options.grading;
    command.option_defaults()->group("The look");
    add_file(command, "-r,--reference", options.references,
             "The picture or clip whose look to take; repeat -r, or name a folder, to pool several")
        ->allow_extra_args(false)
        ->option_text("FILE");
    add_file(command, "--before", options.before,
             "The reference as it was before an edit: learn that edit, and give it to the sources");
    add_file(command, "--lut", options.lut, "A .cube file to apply, in place of a reference");
    const CLI::IsMember is_space(colour_space_names(), CLI::ignore_case);
    command
        .add_option("--lut-space", options.lut_space,
                    "The colour space that --lut expects, or that --save-lut is to expect")
        ->option_text(is_space.get_description())
        ->transform(is_space);
    command.add_flag("--as-stored", options.as_stored,
                     "Do not convert the reference to the source's colour space");
    add_choice(command, "--method", grading.method, method_names(),
               "auto: chooses one of the next three, and says why\n"
               "natural: the mood of an unlike scene\n"
               "light: the same place or subject under other light\n"
               "local: the same picture after upscaling or inpainting\n"
               "histogram: each channel exactly (the default)\n"
               "linear: the mean and the covariance\n"
               "distribution: all colours jointly");
    add_number(command, "--strength", grading.strength, 0, 1, "How much of the change to make");
    add_choice(command, "--only", grading.only,
               {{"tone", Only::tone}, {"colour", Only::colour}, {"color", Only::colour}},
               "Change only the luma, or all but the luma");
    add_number(command, "--max-slope", grading.max_slope, 1, 65535,
               "The most levels that a step of one may grow to");
    CLI::Option* dither = command.add_flag("--dither", "Hide banding with fine noise");
    add_number(command, "--seed", grading.dither_seed, 0, UINT32_MAX, "Chooses that noise")->needs(dither);
    command.add_flag("--keep-detail", grading.keep_detail,
                     "Keep noise, JPEG blocks and texture from growing");
}

void define_selection(CLI::App& command, TransferOptions& options) {
    command.option_defaults()->group("What is matched");
    CLI::Option* mask =
        add_file(command, "--mask", options.mask, "Measure the source only where this is white");
    add_file(command, "--reference-mask", options.reference_masks,
             "The same for all references, or one for each, or their folder")
        ->allow_extra_args(false)
        ->option_text("FILE");
    CLI::Option* confine = command
                               .add_flag("--confine", options.grading.confine,
                                         "Change only what --mask covers; its greys make soft edges")
                               ->needs(mask);
    add_number(command, "--feather", options.grading.feather, 0, 10000,
               "Soften those edges over this many pixels")
        ->needs(confine);
    add_number(command, "--nodata", options.grading.nodata, -FLT_MAX, FLT_MAX, "")
        ->description("Leave out, and leave alone, pixels of this value; by default, a GeoTIFF's own");
}

void define_output(CLI::App& command, TransferOptions& options) {
    command.option_defaults()->group("Output");
    add_file(command, "-o,--output", options.output,
             "The picture or clip to write, or - for stdout; for several, a folder")
        ->type_name("PATH");
    add_codec_options(command, options.loading, options.saving);
    command.get_option("--quality")
        ->description(
            "1 to 100, for JPEG and lossy WebP (95), a clip (85), or a JPEG-compressed TIFF that is to stay "
            "so");
    command
        .add_option("--encoder", options.clips.encoder,
                    "FFmpeg's encoder for a clip, such as libx265 or ffv1")
        ->type_name("NAME");
    command
        .add_option("--encoder-option", options.clips.encoder_options,
                    "An option of that encoder, such as preset=fast; it may be repeated")
        ->allow_extra_args(false)
        ->option_text("NAME=VALUE");
    CLI::Option* save_lut =
        add_file(command, "--save-lut", options.save_lut, "Write the look as a .cube file");
    add_number(command, "--lut-size", options.cube.size, 2, 65536,
               "Its points along each axis (33 in 3-D, and there at most 256)")
        ->needs(save_lut);
    command.add_flag("--lut-1d", options.cube.one_dimensional, "Write it as three curves")->needs(save_lut);
    add_file(command, "--preview", options.preview, "Draw source, reference and result with their histograms")
        ->check(check_output_name);

    command.option_defaults()->group("Many photos");
    add_choice(command, "--sequence", options.sequence,
               {{"each", Sequence::each}, {"pooled", Sequence::pooled}, {"smooth", Sequence::smooth}},
               "A look for each (the default for photos), one for all (the default within a clip or a "
               "stack), or one smoothed over time. With no reference, smooth "
               "removes flicker");
    add_number(command, "--neighbours", options.neighbours, 1, 1000,
               "The frames on each side to smooth over (15)");
    add_format_option(command, options.format,
                      "Write pictures to a folder or stdout as this, and not in their own format");
    command.add_flag("--skip-existing", options.skip_existing,
                     "Resume: leave outputs that are there already");
}

void run(const CLI::App& command, TransferOptions& options) {
    check_and_complete(command, options);
    const std::vector<SourceFile> files = list_source_files(options);
    refuse_if(!options.save_lut.empty() && files.size() > 1 && !options.has_fixed_look() &&
                  options.sequence != Sequence::pooled,
              "--save-lut takes one look, so several photos need --sequence pooled");
    if (!transfer_files(files, options)) {
        throw CLI::RuntimeError(exit_failed);
    }
}

void define_options(CLI::App& command, TransferOptions& options) {
    add_file(command, "SOURCE", options.sources,
             "The pictures (PNG, JPEG, TIFF, WebP, HEIC, AVIF) or clips to change, folders of pictures, or - "
             "for stdin");
    add_device_option(command, options.device);
    add_threads_option(command);
    define_look(command, options);
    define_selection(command, options);
    define_output(command, options);
    command.footer(
        "Examples:\n"
        "  transfer photo.jpg -r look.jpg --method auto -o out.jpg\n"
        "  transfer shoot/ --before frame.jpg -r frame_edited.jpg -o graded/\n"
        "  transfer timelapse/ --sequence smooth --method light -o steady/\n"
        "  transfer clip.mp4 -r other.mp4 --method light -o out.mp4\n"
        "  transfer scene.tif -r base.tif -o out.tif\n"
        "  transfer shoot/ --lut look.cube -o graded/");
    command.callback([&] { run(command, options); });
}

}  // namespace
}  // namespace bromide::app

int main(int argc, char** argv) {
    using namespace bromide::app;
    TransferOptions options;
    return run_command(transfer_name, "Gives photos the colours and tones of another.", argc, argv,
                       [&](CLI::App& command) { define_options(command, options); });
}
