#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "system/child_process.h"

// What all the runs of FFmpeg's programs share.

namespace bromide::io {

using Arguments = std::vector<std::string>;

void append(Arguments& arguments, const Arguments& more);

/// `program` is "ffmpeg" or "ffprobe". It reports only errors.
std::unique_ptr<ChildProcess> start_ffmpeg(const char* program, const Arguments& arguments);

/// The name in a form that FFmpeg cannot take for an option or a protocol.
std::string file_argument(const std::filesystem::path& path);

/// Opens that file as a clip, and lets it lead to no other.
Arguments input_arguments(const std::filesystem::path& path);

/// Nothing, unless Bromide has been held to fewer threads than the machine has.
Arguments thread_arguments();

/// The first error that the program reported, as one plain line. It is empty if there was none.
std::string first_message(const ChildProcess::Ending& ending);

/// Why a program failed: its first error, or else the way that it ended.
std::string cause_of(const ChildProcess::Ending& ending);

}  // namespace bromide::io
