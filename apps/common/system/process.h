#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// What the commands ask of the operating system. Names and messages are in UTF-8, or are a path's own bytes.

namespace bromide::app {

/// Readies the process and its standard streams for pictures. Returns its arguments, with its name first.
std::vector<std::string> prepare_process(int argc, const char* const* argv);

bool is_terminal(std::FILE* stream);

void write_to_stderr(const std::string& text);

/// A name under which stdin can be opened, or null if the system has none.
extern const char* const path_of_stdin;

/// A disk and a file on it. All the names of one file have the same.
using FileIdentity = std::pair<uint64_t, uint64_t>;

/// Nothing if there is no such file.
std::optional<FileIdentity> identity_of(const std::string& name);
std::optional<FileIdentity> identity_of_stdin();

}  // namespace bromide::app
