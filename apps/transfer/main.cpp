#include <cmath>
#include <map>

#include "common/command.h"
#include "common/device_option.h"
#include "common/file_options.h"
#include "common/number_option.h"
#include "transfer/sequences.h"

namespace bromide::app {
namespace {

/// An option that takes one of some words.
template <class Value>
CLI::Option* add_choice(CLI::App& command, const char* name, Value& value,
                        const std::vector<std::pair<std::string, Value>>& choices, const char* meaning) {
    const std::map<std::string, Value> by_word(choices.begin(), choices.end());
    const CLI::IsMember is_choice(choices);
    return command
        .add_option_function<std::string>(
            name, [&value, by_word](const std::string& word) { value = by_word.at(word); }, meaning)
        ->option_text(is_choice.get_description())
        ->check(is_choice);
}

/// An empty name, as from a shell variable that is not set, must not pass for an option left out.
template <class Names>
CLI::Option* add_file(CLI::App& command, const char* name, Names& names, const char* meaning) {
    return command.add_option(name, names, meaning)->type_name("FILE")->check([](const std::string& file) {
        return file.empty() ? "the name is empty" : "";
    });
}

void define_look(CLI::App& command, TransferOptions& options) {
    command.option_defaults()->group("The look");
    add_file(command, "-r,--reference", options.references,
             "The PNG or JPEG whose look to take; repeat -r to pool several")
        ->allow_extra_args(false)
        ->option_text("FILE");
    add_file(command, "--lut", options.lut, "A .cube file to apply, in place of a reference");
    add_choice(command, "--method", options.method,
               {{"histogram", Method::histogram},
                {"linear", Method::linear},
                {"distribution", Method::distribution}},
               "Match each channel exactly (the default), the mean and covariance, or all colours jointly");
    add_number(command, "--strength", options.strength, 0, 1, "How much of the change to make");
    add_choice(command, "--only", options.only,
               {{"tone", Only::tone}, {"colour", Only::colour}, {"color", Only::colour}},
               "Change only the luma, or all but the luma");
    add_number(command, "--max-slope", options.fitting.max_slope, 1, 65535,
               "The most levels that a step of one may grow to");
    CLI::Option* dither = command.add_flag("--dither", options.dither, "Hide banding with fine noise");
    command.add_option("--seed", options.seed, "Chooses that noise")->type_name("N")->needs(dither);
    command.add_flag("--keep-detail", options.keep_detail,
                     "Keep noise, JPEG blocks and texture from growing");
}

void define_selection(CLI::App& command, TransferOptions& options) {
    command.option_defaults()->group("What is matched");
    CLI::Option* mask =
        add_file(command, "--mask", options.mask, "Measure the source only where this is white");
    add_file(command, "--reference-mask", options.reference_masks,
             "The same for all references, or one for each")
        ->allow_extra_args(false)
        ->option_text("FILE");
    CLI::Option* confine = command
                               .add_flag("--confine", options.confine,
                                         "Change only what --mask covers; its greys make soft edges")
                               ->needs(mask);
    add_number(command, "--feather", options.feather, 0, 10000, "Soften those edges over this many pixels")
        ->needs(confine);
    add_number(command, "--nodata", options.nodata, 0, 65535,
               "Leave out, and leave alone, pixels of this value");
}

void define_output(CLI::App& command, TransferOptions& options) {
    command.option_defaults()->group("Output");
    add_file(command, "-o,--output", options.output,
             "The .png or .jpg to write; for several photos, a folder")
        ->type_name("PATH");
    add_codec_options(command, options.loading, options.saving);
    CLI::Option* save_lut =
        add_file(command, "--save-lut", options.save_lut, "Write the look as a .cube file");
    add_number(command, "--lut-size", options.cube.size, 2, 65536, "Its points along each axis (33 in 3-D)")
        ->needs(save_lut);
    command.add_flag("--lut-1d", options.cube.one_dimensional, "Write it as three curves")->needs(save_lut);
    add_file(command, "--preview", options.preview, "Draw source, reference and result with their histograms")
        ->check(check_output_name);

    command.option_defaults()->group("Many photos");
    add_choice(
        command, "--sequence", options.sequence,
        {{"each", Sequence::each}, {"pooled", Sequence::pooled}, {"smooth", Sequence::smooth}},
        "A look for each (the default), one for all, or one smoothed over time. With no reference, smooth "
        "removes flicker");
    add_number(command, "--neighbours", options.neighbours, 1, 1000,
               "The frames on each side to smooth over (15)");
    add_choice(command, "--format", options.format, {{"png", "png"}, {"jpg", "jpg"}, {"jpeg", "jpeg"}},
               "Write this, and not each source's own format");
    command.add_flag("--skip-existing", options.skip_existing,
                     "Resume: leave outputs that are there already");
}

void refuse_if(bool wrong, const std::string& why) {
    if (wrong) {
        throw CLI::ValidationError(why);
    }
}

void check_look(const CLI::App& command, const TransferOptions& options) {
    const bool smooth = options.sequence == Sequence::smooth;
    refuse_if(options.references.empty() && options.lut.empty() && !smooth,
              "--reference is required, or else --lut or --sequence smooth");
    for (const std::string name : {"--reference", "--reference-mask", "--method", "--max-slope"}) {
        refuse_if(!options.lut.empty() && command.count(name) > 0,
                  name + " is for fitting a look, and --lut gives one");
    }
    refuse_if(!options.lut.empty() && smooth, "--sequence smooth is for fitting a look, and --lut gives one");
    refuse_if(!options.lut.empty() && !options.mask.empty() && !options.confine,
              "--lut measures nothing, so --mask needs --confine");
    const std::size_t masks = options.reference_masks.size(), references = options.references.size();
    refuse_if(masks > 0 && (references == 0 || (masks > 1 && masks != references)),
              "give one --reference-mask for all references, or one for each");
    refuse_if(command.count("--neighbours") > 0 && !smooth, "--neighbours needs --sequence smooth");
    refuse_if(options.nodata && *options.nodata != std::floor(*options.nodata),
              "--nodata must be a whole number");
}

void check_saved_lut(const CLI::App& command, const TransferOptions& options) {
    refuse_if(CLI::detail::to_lower(std::filesystem::path(options.save_lut).extension()) != ".cube",
              "--save-lut: '" + options.save_lut + "' must end in .cube");
    for (const std::string name : {"--dither", "--keep-detail", "--confine", "--nodata"}) {
        refuse_if(command.count(name) > 0, "no LUT can hold " + name + ", so it cannot go with --save-lut");
    }
    refuse_if(
        options.cube.one_dimensional && (options.method != Method::histogram || options.only != Only::all),
        "--lut-1d holds only --method histogram, without --only");
    refuse_if(!options.cube.one_dimensional && options.cube.size > ColourGrid::most_size,
              "--lut-size is at most 256 in 3-D");
}

void check_output(const TransferOptions& options) {
    if (options.output.empty()) {
        refuse_if(options.save_lut.empty() && options.preview.empty(),
                  "--output is required, or else --save-lut or --preview");
    } else if (is_batch(options)) {
        refuse_if(output_format(options.output) && !std::filesystem::is_directory(options.output),
                  "--output: several photos need a folder, and '" + options.output + "' names a picture");
    } else {
        const std::string why = check_output_name(options.output);
        refuse_if(!why.empty(), "--output: " + why + ", or in / for a folder");
        refuse_if(!options.format.empty(), "--format is for a folder; one file's name gives its format");
    }
}

void define_options(CLI::App& command, TransferOptions& options) {
    add_file(command, "SOURCE", options.sources, "The PNG or JPEG files to change, or folders of them")
        ->required();
    add_device_option(command, options.device);
    define_look(command, options);
    define_selection(command, options);
    define_output(command, options);
    command.callback([&] {
        check_look(command, options);
        check_output(options);
        if (!options.save_lut.empty()) {
            check_saved_lut(command, options);
        }
        const std::vector<Frame> frames = list_frames(options);
        refuse_if(!options.save_lut.empty() && frames.size() > 1 && options.lut.empty() &&
                      options.sequence != Sequence::pooled,
                  "--save-lut takes one look, so several photos need --sequence pooled");
        if (!transfer_frames(frames, options)) {
            throw CLI::RuntimeError(exit_failed);
        }
    });
}

}  // namespace
}  // namespace bromide::app

int main(int argc, char** argv) {
    using namespace bromide::app;
    TransferOptions options;
    return run_command(transfer_name, "Gives photos the colours and tones of another.", argc, argv,
                       [&](CLI::App& command) { define_options(command, options); });
}
