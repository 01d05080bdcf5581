#pragma once

#include <cstdio>
#include <filesystem>

namespace bromide::io {

/// Writes under a temporary name in the same folder, and takes the real name only on `commit`.
class AtomicFile {
public:
    /// A symbolic link is followed. What is there already must be a regular file that may be written.
    explicit AtomicFile(const std::filesystem::path& path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(const void* bytes, std::size_t count);
    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path temporary_;
    std::filesystem::file_status earlier_;
    std::FILE* file_ = nullptr;
};

}  // namespace bromide::io
