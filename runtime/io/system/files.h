#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>

namespace bromide::io {

/// The value of errno when a user's share of a disk is full.
extern const int over_quota;

/// Opens a file's bytes, which no child process inherits. On failure it returns null and sets errno.
std::FILE* open_to_read(const std::filesystem::path& path);

/// Returns the file's size, or nothing for a pipe.
std::optional<uint64_t> seek_to_end(std::FILE* file);

bool seek_to(std::FILE* file, uint64_t offset);

}  // namespace bromide::io
