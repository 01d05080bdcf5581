#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

namespace bromide::io {

/// Writes a file that takes its name only on `commit`. Until then it has no name at all, so that even a
/// killed process leaves nothing; or a hidden one, where the file system lacks O_TMPFILE.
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
    void open_nameless();
    bool link_as(const std::filesystem::path& name) const;
    std::filesystem::path hidden_name() const;

    std::filesystem::path path_;
    std::filesystem::path temporary_;
    std::filesystem::file_status earlier_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace bromide::io
