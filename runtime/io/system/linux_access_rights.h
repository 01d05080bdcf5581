#pragma once

#include <sys/stat.h>

#include <filesystem>

namespace bromide::io {

/// Gives a new, private file the owner, group, permissions, ACL and extended attributes of the file that it
/// is to replace, as far as the process and the file system allow. What cannot be kept never widens access.
void copy_access_rights(const std::filesystem::path& earlier, const struct stat& status, int descriptor);

}  // namespace bromide::io
