#include "common/file_options.h"

#include <algorithm>

#include "common/choice_option.h"
#include "common/input_files.h"
#include "common/number_option.h"
#include "common/system/process.h"

namespace bromide::app {

namespace {

/// With their dots: the first of each format that can be written, and .jpeg and .tiff.
std::vector<std::string> usual_extensions() {
    std::vector<std::string> extensions = output_extensions();
    const auto is_rare = [](const std::string& extension) {
        return extension == ".jpe" || extension == ".jfif";
    };
    extensions.erase(std::remove_if(extensions.begin(), extensions.end(), is_rare), extensions.end());
    return extensions;
}

}  // namespace

std::string one_of(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
        text += (text.empty() ? "" : &word == &words.back() ? " or " : ", ") + word;
    }
    return text;
}

std::string check_output_name(const std::string& name) {
    // A format that this build lacks is refused on writing, with that reason.
    const std::optional<FileFormat> format = named_format(name);
    return format && format != FileFormat::heic && format != FileFormat::avif
               ? ""
               : "'" + name + "' must end in " + one_of(usual_extensions());
}

std::string check_output_name_or_stdout(const std::string& name) {
    if (name != standard_stream) {
        return check_output_name(name);
    }
    return !is_terminal(stdout) ? "" : "stdout is a terminal, so send the picture to a pipe or a file";
}

void add_codec_options(CLI::App& command, LoadOptions& loading, SaveOptions& saving) {
    add_number(command, "--quality", saving.quality, 1, 100, "For JPEG and lossy WebP")
        ->capture_default_str()
        ->each([&saving](const std::string&) { saving.keep_jpeg_in_tiff = true; });
    add_number(command, "--max-pixels", loading.max_pixels, 1, no_limit, "Refuse an input with more pixels")
        ->capture_default_str();
}

void add_format_option(CLI::App& command, std::string& format, const char* meaning) {
    std::vector<std::pair<std::string, std::string>> choices;
    for (const std::string& extension : usual_extensions()) {
        choices.emplace_back(extension.substr(1), extension.substr(1));
    }
    add_choice(command, "--format", format, choices, meaning);
}

FileFormat format_to_write(const std::string& format, const std::string& source, PictureReader& reader) {
    const std::optional<FileFormat> named = output_format("picture." + format);
    const FileFormat wanted = named ? *named : reader.format_found_in(source);
    return can_write(wanted) ? wanted : FileFormat::png;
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
    command.add_option("-o,--output", output, "The picture to write, or - for stdout")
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
    if (output != standard_stream) {
        return save(photo, std::filesystem::u8path(output), saving);
    }
    Bytes bytes;
    Warnings warnings = encode_photo(photo, format_to_write(format, input, reader), bytes, "stdout", saving);
    write_to_stdout(bytes);
    return warnings;
}

}  // namespace bromide::app
