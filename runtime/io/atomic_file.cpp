#include "atomic_file.h"

#include <unistd.h>

#include <random>
#include <string>
#include <utility>

#include "file_errors.h"

namespace bromide::io {

namespace fs = std::filesystem;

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

    // Unlike mkstemp, this gives the permissions of any other new file.
    std::random_device random;
    temporary_ = path_.parent_path() / (".bromide-" + std::to_string(random()) + std::to_string(random()));
    file_ = std::fopen(temporary_.c_str(), "wbxe");
    if (file_ == nullptr) {
        throw access_error("write");
    }
    if (fs::exists(earlier_)) {
        // Failure is no reason to stop: a memory card has no permissions to keep.
        fs::permissions(temporary_, earlier_.permissions() & fs::perms::all, error);
    }
}

AtomicFile::~AtomicFile() {
    if (file_ != nullptr) {
        std::fclose(file_);
    }
    if (!temporary_.empty()) {
        std::remove(temporary_.c_str());
    }
}

void AtomicFile::write(const void* bytes, std::size_t count) {
    if (std::fwrite(bytes, 1, count, file_) != count) {
        throw access_error("write");
    }
}

void AtomicFile::commit() {
    // Waiting for the disk is slow, so it is done only when a crash could cost an earlier file.
    if (fs::exists(earlier_) && (std::fflush(file_) != 0 || fsync(fileno(file_)) != 0)) {
        throw access_error("write");
    }
    if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
        std::rename(temporary_.c_str(), path_.c_str()) != 0) {
        throw access_error("write");
    }
    temporary_.clear();
}

}  // namespace bromide::io
