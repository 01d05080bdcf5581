#include <cerrno>

#include "files.h"
#include "windows_handle.h"

namespace bromide::io {

// The C library does not tell a full share from a full disk.
const int over_quota = ENOSPC;

std::FILE* open_to_read(const std::filesystem::path& path) {
    std::FILE* file = _wfopen(path.c_str(), L"rbN");
    if (file == nullptr && errno == EACCES) {
        std::error_code ignored;
        errno = std::filesystem::is_directory(path, ignored) ? EISDIR : EACCES;
    }
    return file;
}

std::optional<uint64_t> seek_to_end(std::FILE* file) {
    // Seeking in a pipe may seem to succeed.
    const bool can_seek = GetFileType(handle_of(file)) == FILE_TYPE_DISK;
    return can_seek && fseeko64(file, 0, SEEK_END) == 0 ? std::optional<uint64_t>(ftello64(file))
                                                        : std::nullopt;
}

bool seek_to(std::FILE* file, uint64_t offset) {
    return fseeko64(file, static_cast<off64_t>(offset), SEEK_SET) == 0;
}

}  // namespace bromide::io
