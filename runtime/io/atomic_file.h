#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

#include "byte_sink.h"

namespace bromide::io {

/// Writes a file that takes its name only on `commit`, once its bytes are on the disk. Until then it has no
/// name at all, so that even a killed process leaves nothing; or a hidden one, where the file system lacks
/// O_TMPFILE, and on Windows.
class AtomicFile final : public ByteSink {
public:
    /// A symbolic link is followed, even to a file that does not exist yet. What is there already must be a
    /// regular file that may be written, and hands on its access rights.
    explicit AtomicFile(const std::filesystem::path& path);

    void write(const void* bytes, std::size_t count) override;
    void rewrite_start(const void* bytes, std::size_t count) override;

    /// A name under which a child process can write the file, in place of `write`.
    std::filesystem::path name_for_child() const;

    void commit();

private:
    /// Removes the file of that name, unless `path` has been cleared.
    struct HiddenName {
        ~HiddenName();
        std::filesystem::path path;
    };

    /// Sets the disk to work on what has been written, and does not wait for it.
    void start_sending();
    void take_name();
    std::filesystem::path folder() const { return path_.parent_path() / "."; }
    std::filesystem::path random_hidden_name() const;
    int descriptor() const { return fileno(file_.get()); }

    std::filesystem::path path_;
    HiddenName hidden_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    std::size_t unsent_bytes_ = 0;  ///< Written since the disk was last set to work.
};

}  // namespace bromide::io
