#include "atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <string>

#include "file_errors.h"

namespace bromide::io {

namespace fs = std::filesystem;

/// Without privileges, this is the only way to reach a nameless file.
constexpr const char* open_files = "/proc/self/fd/";

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
    std::error_code error;
    earlier_ = fs::status(path, error);
    if (fs::exists(earlier_)) {
        if (!fs::is_regular_file(earlier_)) {
            throw Error(ErrorCode::file_access, "cannot write: it is not a regular file");
        }
        // Renaming needs only the folder's permission, and would replace a write-protected file.
        if (access(path_.c_str(), W_OK) != 0) {
            throw access_error("write");
        }
        path_ = fs::canonical(path, error);
        if (error) {
            throw access_error("write", error.value());
        }
    }

    open_nameless();
    if (!file_) {
        temporary_ = hidden_name();
        // Unlike mkstemp, this gives the permissions of any other new file.
        file_.reset(std::fopen(temporary_.c_str(), "wbxe"));
    }
    if (!file_) {
        throw access_error("write");
    }
    if (fs::exists(earlier_)) {
        // Failure is no reason to stop: a memory card has no permissions to keep.
        fchmod(fileno(file_.get()), static_cast<mode_t>(earlier_.permissions() & fs::perms::all));
    }
}

AtomicFile::~AtomicFile() {
    file_.reset();
    if (!temporary_.empty()) {
        std::remove(temporary_.c_str());
    }
}

void AtomicFile::open_nameless() {
    if (access(open_files, X_OK) != 0) {
        return;
    }
    const int descriptor = open((path_.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
        file_.reset(fdopen(descriptor, "wb"));
        if (!file_) {
            close(descriptor);
        }
    }
}

bool AtomicFile::link_as(const fs::path& name) const {
    const std::string own = open_files + std::to_string(fileno(file_.get()));
    return linkat(AT_FDCWD, own.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

fs::path AtomicFile::hidden_name() const {
    std::random_device random;
    return path_.parent_path() / (".bromide-" + std::to_string(random()) + std::to_string(random()));
}

void AtomicFile::write(const void* bytes, std::size_t count) {
    if (std::fwrite(bytes, 1, count, file_.get()) != count) {
        throw access_error("write");
    }
}

void AtomicFile::commit() {
    // Waiting for the disk is slow, so it is done only when a crash could cost an earlier file.
    if (std::fflush(file_.get()) != 0 || (fs::exists(earlier_) && fsync(fileno(file_.get())) != 0)) {
        throw access_error("write");
    }
    if (temporary_.empty()) {
        if (link_as(path_)) {
            return;
        }
        // Only renaming can replace a file, and that needs a name to start from.
        temporary_ = hidden_name();
        if (!link_as(temporary_)) {
            throw access_error("write");
        }
    }
    if (std::fclose(file_.release()) != 0 || std::rename(temporary_.c_str(), path_.c_str()) != 0) {
        throw access_error("write");
    }
    temporary_.clear();
}

}  // namespace bromide::io
