#include "transfer/usage.h"

#include <algorithm>
#include <cmath>

#include "common/file_options.h"
#include "common/system/process.h"
#include "transfer/faults.h"
#include "transfer/folders.h"
#include "transfer/source_files.h"

namespace bromide::app {

void refuse_if(bool wrong, const std::string& why) {
    if (wrong) {
        throw CLI::ValidationError(why);
    }
}

namespace {

void check_look(const CLI::App& command, const TransferOptions& options) {
    const bool smooth = options.sequence == Sequence::smooth;
    refuse_if(options.references.empty() && options.lut.empty() && !smooth && options.before.empty(),
              "--reference is required, or else --lut or --sequence smooth");
    for (const std::string name :
         {"--reference", "--before", "--reference-mask", "--method", "--max-slope", "--as-stored"}) {
        refuse_if(!options.lut.empty() && command.count(name) > 0,
                  name + " is for fitting a look, and --lut gives one");
    }
    refuse_if(!options.lut.empty() && smooth, "--sequence smooth is for fitting a look, and --lut gives one");
    refuse_if(!options.lut.empty() && !options.mask.empty() && !options.grading.confine,
              "--lut measures nothing, so --mask needs --confine");
    refuse_if(!options.lut_space.empty() && options.lut.empty() && options.save_lut.empty(),
              "--lut-space needs --lut or --save-lut");
    refuse_if(command.count("--neighbours") > 0 && !smooth, "--neighbours needs --sequence smooth");
}

/// Only a TIFF has signed samples or floats.
void check_nodata(const TransferOptions& options) {
    const float nodata = options.grading.nodata.value_or(0);
    const bool may_be_tiff =
        std::any_of(options.sources.begin(), options.sources.end(), [](const std::string& name) {
            return named_format(name).value_or(FileFormat::tiff) == FileFormat::tiff;
        });
    refuse_if(!may_be_tiff && nodata != std::floor(nodata), "--nodata must be a whole number");
    refuse_if(!may_be_tiff && (nodata < 0 || nodata > 65535), "--nodata must be from 0 to 65535");
}

void check_clips(const CLI::App& command, const TransferOptions& options) {
    const bool has_clip = std::any_of(options.sources.begin(), options.sources.end(), names_clip);
    for (const std::string name : {"--encoder", "--encoder-option"}) {
        refuse_if(command.count(name) > 0 && !has_clip, name + " is for a clip, and no source is one");
    }
    for (const std::string& option : options.clips.encoder_options) {
        refuse_if(option.find('=') == std::string::npos,
                  "--encoder-option: write it as NAME=VALUE, such as preset=fast");
    }
    refuse_if(has_clip && !options.save_lut.empty() && !options.has_fixed_look() &&
                  (command.count("--sequence") > 0 || options.references.empty()) &&
                  options.sequence != Sequence::pooled,
              "--save-lut takes one look, so a clip needs a reference and --sequence pooled");
}

void check_before(const CLI::App& command, const TransferOptions& options) {
    refuse_if(options.references.size() != 1,
              "--before needs one --reference: the same frame after the edit");
    refuse_if(command.count("--method") > 0,
              "--before learns an edit in its own way, so it takes no --method");
    refuse_if(options.sequence == Sequence::smooth,
              "--before gives one look to all the photos, so there is nothing for --sequence smooth to do");
    refuse_if(
        !options.mask.empty() && !options.grading.confine,
        "--before measures no source, so --mask needs --confine. To learn from a part of the frame, use "
        "--reference-mask");
}

void check_local(const TransferOptions& options) {
    const std::string why = "--method local corrects each place in its own way, so ";
    refuse_if(!options.save_lut.empty(), why + "no LUT can hold it. With --save-lut, use light or --before");
    refuse_if(options.sequence != Sequence::each,
              why + "frames cannot share its look. With --sequence, use light");
    refuse_if(options.references.size() != 1, why + "it needs one --reference: the picture as it was");
}

void check_saved_lut(const CLI::App& command, const TransferOptions& options) {
    refuse_if(
        CLI::detail::to_lower(std::filesystem::path(options.save_lut).extension().u8string()) != ".cube",
        "--save-lut: '" + options.save_lut + "' must end in .cube");
    for (const std::string name : {"--dither", "--keep-detail", "--confine", "--nodata"}) {
        refuse_if(command.count(name) > 0, "no LUT can hold " + name + ", so it cannot go with --save-lut");
    }
    refuse_if(options.cube.one_dimensional && (options.grading.method != Method::histogram ||
                                               options.grading.only != Only::all || !options.before.empty()),
              "--lut-1d holds only --method histogram, without --only or --before");
    refuse_if(options.cube.one_dimensional && !options.lut_space.empty() && options.lut.empty(),
              "--lut-1d cannot hold a change of colour space, so it cannot go with --lut-space");
    refuse_if(!options.cube.one_dimensional && options.cube.size > ColourGrid::most_size,
              "--lut-size is at most 256 in 3-D");
}

void check_output(const TransferOptions& options) {
    const bool is_one_clip =
        !is_batch(options) && options.sources.size() == 1 && names_clip(options.sources[0]);
    if (options.output.empty()) {
        refuse_if(options.save_lut.empty() && options.preview.empty(),
                  "--output is required, or else --save-lut or --preview");
    } else if (is_one_clip) {
        refuse_if(!can_write_clip(options.output), "--output: the source is a clip, so '" + options.output +
                                                       "' must end in " + one_of(clip_extensions()) +
                                                       ", or in / for a folder");
        refuse_if(!options.format.empty(), "--format is for pictures; a clip's name gives its container");
    } else if (options.output == standard_stream) {
        refuse_if(is_batch(options), "--output: several photos need a folder, and stdout holds one picture");
        const std::string why = check_output_name_or_stdout(options.output);
        refuse_if(!why.empty(), "--output: " + why);
    } else if (is_batch(options)) {
        refuse_if((output_format(options.output) || can_write_clip(options.output)) &&
                      !std::filesystem::is_directory(std::filesystem::u8path(options.output)),
                  "--output: several photos need a folder, and '" + options.output + "' names a picture");
    } else if (can_write_clip(options.output)) {
        // A source that is missing is better reported as that.
        std::error_code reported_on_opening;
        refuse_if(
            options.sources[0] == standard_stream ||
                std::filesystem::exists(std::filesystem::u8path(options.sources[0]), reported_on_opening),
            "--output: '" + options.output +
                "' names a clip, and the source is not a clip in a regular file");
    } else {
        const std::string why = check_output_name(options.output);
        refuse_if(!why.empty(), "--output: " + why + ", or in / for a folder");
        refuse_if(!options.format.empty(),
                  "--format is for a folder or stdout; one file's name gives its format");
    }
}

void check_inputs(const TransferOptions& options) {
    std::vector<std::string> inputs{options.mask, options.lut, options.before};
    for (const auto* names : {&options.sources, &options.references, &options.reference_masks}) {
        inputs.insert(inputs.end(), names->begin(), names->end());
    }
    refuse_stdin_twice(inputs);
}

/// The shell turns `-r a/*.png` into one reference and more sources. That shows as sources straight after a
/// reference that are named like it, while the intended ones stand elsewhere on the line.
void warn_of_references_taken_for_sources(const CLI::App& command, const TransferOptions& options) {
    const auto kind_of = [](const std::filesystem::path& name) {
        return std::pair(name.parent_path(), name.extension());
    };
    std::size_t sources = 0, references = 0, suspects = 0;
    bool follows_reference = false;
    std::string first_suspect;
    for (const CLI::Option* option : command.parse_order()) {
        if (option == command.get_option("SOURCE")) {
            const std::string& source = options.sources.at(sources++);
            follows_reference = follows_reference && named_format(source) &&
                                kind_of(source) == kind_of(options.references.at(references - 1));
            if (follows_reference && suspects++ == 0) {
                first_suspect = source;
            }
        } else {
            follows_reference = option == command.get_option("--reference");
            references += follows_reference ? 1 : 0;
        }
    }
    if (suspects > 0 && suspects < sources) {
        const std::string which =
            suspects == 1 ? " is a source" : " and " + std::to_string(suspects - 1) + " more are sources";
        warn({"-r takes one name, so " + first_suspect + which +
              "; to pool references, repeat -r or give it their folder"});
    }
}

void open_reference_folders(TransferOptions& options) {
    options.references = with_folders_opened(options.references);
    options.reference_masks = with_folders_opened(options.reference_masks);
    const std::size_t masks = options.reference_masks.size(), references = options.references.size();
    refuse_if(masks > 0 && (references == 0 || (masks > 1 && masks != references)),
              "give one --reference-mask for all references, or one for each");
}

/// Sets the options that follow from others, or from where the command runs.
void complete(const CLI::App& command, TransferOptions& options) {
    GradeOptions& grading = options.grading;
    if (command.get_option("--dither")->as<bool>()) {
        grading.dither_seed = grading.dither_seed.value_or(0);
    } else {
        grading.dither_seed.reset();
    }
    grading.must_be_global = !options.save_lut.empty();
    if (!options.before.empty()) {
        grading.method = Method::pair;
    }
    if (options.sources.empty()) {
        options.sources = {options.before};
    }
    if (options.sequence == Sequence::smooth && options.references.empty()) {
        options.sequence = Sequence::deflicker;
    }
    if (command.count("--sequence") > 0 || options.references.empty() || grading.method == Method::local) {
        options.sequence_in_file = options.sequence;
    }
    if (command.count("--quality") > 0) {
        options.clips.quality = options.saving.quality;
    }
    options.may_hint = command.count("--method") == 0 && !options.references.empty() &&
                       !options.has_fixed_look() && is_terminal(stderr);
}

}  // namespace

void check_and_complete(const CLI::App& command, TransferOptions& options) {
    // An edit can be saved or previewed with no photo but its own frame.
    if (options.sources.empty() && (options.before.empty() || !options.output.empty())) {
        throw CLI::RequiredError("SOURCE");
    }
    // A clip that is given no look is deflickered.
    if (options.references.empty() && !options.has_fixed_look() && command.count("--sequence") == 0 &&
        std::all_of(options.sources.begin(), options.sources.end(), names_clip)) {
        options.sequence = Sequence::smooth;
    }
    check_look(command, options);
    check_nodata(options);
    check_clips(command, options);
    check_output(options);
    if (!options.save_lut.empty()) {
        check_saved_lut(command, options);
    }
    check_inputs(options);
    warn_of_references_taken_for_sources(command, options);
    open_reference_folders(options);
    if (!options.before.empty()) {
        check_before(command, options);
    }
    if (options.grading.method == Method::local) {
        check_local(options);
    }
    complete(command, options);
}

}  // namespace bromide::app
