#include "common/file_options.h"

#include <unistd.h>

#include <algorithm>

#include "common/choice_option.h"
#include "common/input_files.h"
#include "common/number_option.h"

namespace bromide::app {

std::string check_output_name(const std::string& name) {
    return output_format(name) ? "" : "'" + name + "' must end in .png, .jpg or .jpeg";
}

std::string check_output_name_or_stdout(const std::string& name) {
    if (name != standard_stream) {
        return check_output_name(name);
    }
    return isatty(STDOUT_FILENO) == 0 ? "" : "stdout is a terminal, so send the picture to a pipe or a file";
}

void add_codec_options(CLI::App& command, LoadOptions& loading, SaveOptions& saving) {
    add_number(command, "--quality", saving.quality, 1, 100, "JPEG quality")->capture_default_str();
    add_number(command, "--max-pixels", loading.max_pixels, 1, no_limit, "Refuse an input with more pixels")
        ->capture_default_str();
}

void add_format_option(CLI::App& command, std::string& format, const char* meaning) {
    add_choice(command, "--format", format, {{"png", "png"}, {"jpg", "jpg"}, {"jpeg", "jpeg"}}, meaning);
}

FileFormat format_to_write(const std::string& format, const std::string& source, PictureReader& reader) {
    const std::optional<FileFormat> named = output_format("picture." + format);
    return named ? *named : reader.format_found_in(source);
}

void refuse_stdin_twice(const std::vector<std::string>& inputs) {
    if (std::count(inputs.begin(), inputs.end(), standard_stream) > 1) {
        throw CLI::ValidationError("only one input can be '-', since stdin holds one file");
    }
}

void refuse_to_overwrite(const std::string& input, const std::string& output) {
    InputFiles inputs;
    inputs.add(input);
    inputs.refuse_to_overwrite(output);
}

void FilterFiles::add_options(CLI::App& command, const char* input_meaning) {
    command.add_option("INPUT", input, std::string(input_meaning) + ", or - for stdin")
        ->type_name("FILE")
        ->required();
    command.add_option("-o,--output", output, "The .png or .jpg to write, or - for stdout")
        ->type_name("FILE")
        ->required()
        ->check(check_output_name_or_stdout);
    add_format_option(command, format, "Write this to stdout, and not the input's own format");
    add_codec_options(command, loading, saving);
}

void FilterFiles::check(std::vector<std::string> other_inputs) const {
    if (!format.empty() && output != standard_stream) {
        throw CLI::ValidationError("--format is for stdout; a file's name gives its format");
    }
    other_inputs.push_back(input);
    refuse_stdin_twice(other_inputs);
    for (const std::string& name : other_inputs) {
        refuse_to_overwrite(name, output);
    }
}

Warnings FilterFiles::write(const Photo& photo, PictureReader& reader) const {
    return output == standard_stream ? write_to_stdout(photo, format_to_write(format, input, reader), saving)
                                     : save(photo, output, saving);
}

}  // namespace bromide::app
