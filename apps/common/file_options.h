#pragma once

#include <bromide/io.h>

#include <CLI/CLI.hpp>

#include <string>

namespace bromide::app {

/// A CLI11 validator: empty if Bromide can write a file of this name, and otherwise why not.
std::string check_output_name(const std::string& name);

/// Adds --quality and --max-pixels.
void add_codec_options(CLI::App& command, LoadOptions& loading, SaveOptions& saving);

/// Adds those and -o.
void add_file_options(CLI::App& command, std::string& output, LoadOptions& loading, SaveOptions& saving);

/// Throws if the two names lead to one file.
void refuse_to_overwrite(const std::string& input, const std::string& output);

}  // namespace bromide::app
