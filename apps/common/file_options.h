#pragma once

#include <bromide/io.h>

#include <CLI/CLI.hpp>

#include <string>
#include <vector>

#include "common/picture_files.h"

namespace bromide::app {

/// "a, b or c"
std::string one_of(const std::vector<std::string>& words);

/// A CLI11 validator: empty if Bromide can write a picture of this name, and otherwise why not.
std::string check_output_name(const std::string& name);

/// The same, but it also takes "-", unless stdout is a terminal.
std::string check_output_name_or_stdout(const std::string& name);

/// Adds --quality and --max-pixels.
void add_codec_options(CLI::App& command, LoadOptions& loading, SaveOptions& saving);

/// Adds --format, which stores an extension without its dot.
void add_format_option(CLI::App& command, std::string& format, const char* meaning);

/// The format that --format names, or else the source's own, or PNG if that cannot be written.
FileFormat format_to_write(const std::string& format, const std::string& source, PictureReader& reader);

/// Throws wrong usage if more than one of `inputs` is stdin.
void refuse_stdin_twice(const std::vector<std::string>& inputs);

/// Throws if the two names lead to one file.
void refuse_to_overwrite(const std::string& input, const std::string& output);

/// The files of a command that makes one picture from another.
struct FilterFiles {
    std::string input;
    std::string output;
    std::string format;
    LoadOptions loading;
    SaveOptions saving;

    /// Adds INPUT, -o, --format, --quality and --max-pixels.
    void add_options(CLI::App& command, const char* input_meaning);

    /// Throws if the names cannot go together. `other_inputs` are the command's further pictures.
    void check(std::vector<std::string> other_inputs = {}) const;

    /// `reader` is the one that loaded the input.
    Warnings write(const Photo& photo, PictureReader& reader) const;
};

}  // namespace bromide::app
