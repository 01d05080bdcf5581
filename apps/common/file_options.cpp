#include "common/file_options.h"

#include "common/input_files.h"

namespace bromide::app {

std::string check_output_name(const std::string& name) {
    return output_format(name) ? "" : "'" + name + "' must end in .png, .jpg or .jpeg";
}

void add_file_options(CLI::App& command, std::string& output, LoadOptions& loading, SaveOptions& saving) {
    command.add_option("-o,--output", output, "The .png or .jpg to write")
        ->type_name("FILE")
        ->required()
        ->check(check_output_name);
    add_codec_options(command, loading, saving);
}

void add_codec_options(CLI::App& command, LoadOptions& loading, SaveOptions& saving) {
    command.add_option("--quality", saving.quality, "JPEG quality, 1 to 100")
        ->type_name("N")
        ->capture_default_str()
        ->check(CLI::Range(1, 100).description(""));
    command.add_option("--max-pixels", loading.max_pixels, "Refuse an input with more pixels")
        ->type_name("N")
        ->capture_default_str()
        ->check(CLI::Range(int64_t{1}, std::numeric_limits<int64_t>::max()).description(""));
}

void refuse_to_overwrite(const std::string& input, const std::string& output) {
    InputFiles inputs;
    inputs.add(input);
    inputs.refuse_to_overwrite(output);
}

}  // namespace bromide::app
