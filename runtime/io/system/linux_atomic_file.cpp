#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>

#include "atomic_file.h"
#include "file_errors.h"
#include "system/linux_access_rights.h"

namespace bromide::io {
namespace {

namespace fs = std::filesystem;

/// Without privileges, this is the only way to reach a nameless file.
constexpr const char* open_files = "/proc/self/fd/";

/// The name at the end of a chain of symbolic links. Unlike fs::canonical, this needs no file to be there.
fs::path final_target(fs::path path) {
    constexpr int most_links = 40;  // As in Linux.
    for (int links = 0; links <= most_links; ++links) {
        std::error_code not_a_link;
        const fs::path target = fs::read_symlink(path, not_a_link);
        if (not_a_link) {
            return path;
        }
        path = path.parent_path() / target;
    }
    throw access_error("write", ELOOP);
}

/// Makes a new name outlast a power cut. A failure is not reported, since some folders cannot be opened or
/// synced, and the worst outcome is the earlier state of that name.
void sync_folder(const fs::path& folder) {
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

/// Gives a nameless file a name.
bool link_as(int descriptor, const fs::path& name) {
    const std::string own = open_files + std::to_string(descriptor);
    return linkat(AT_FDCWD, own.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& path) {
    // The system follows the links first, because it may forbid that, as for a stranger's link in /tmp.
    struct stat earlier {};
    const bool replaces = stat(path.c_str(), &earlier) == 0;
    if (!replaces && errno != ENOENT) {
        throw access_error("write");
    }
    if (replaces && !S_ISREG(earlier.st_mode)) {
        throw not_a_regular_file(S_ISDIR(earlier.st_mode));
    }
    // Renaming needs only the folder's permission, and would replace a write-protected file.
    if (replaces && faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) {
        throw access_error("write");
    }
    path_ = final_target(path);
    // A replacement starts private: whoever opened it early could read it whatever its later permissions.
    const mode_t mode = replaces ? 0600 : 0666;
    int created =
        access(open_files, X_OK) == 0 ? open(folder().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
    if (created < 0) {
        fs::path name = random_hidden_name();
        created = open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
        if (created < 0) {
            throw creation_error(access_error("write"));
        }
        hidden_.path = std::move(name);
    }
    file_.reset(fdopen(created, "wb"));
    if (!file_) {
        close(created);
        throw std::bad_alloc();
    }
    if (replaces) {
        copy_access_rights(path_, earlier, descriptor());
    }
}

void AtomicFile::start_sending() {
    sync_file_range(descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

fs::path AtomicFile::name_for_child() const {
    return hidden_.path.empty() ? fs::canonical(open_files) / std::to_string(descriptor()) : hidden_.path;
}

void AtomicFile::commit() {
    // EINVAL and ENOTSUP come from file systems that cannot sync at all.
    if (std::fflush(file_.get()) != 0 || (fsync(descriptor()) != 0 && errno != EINVAL && errno != ENOTSUP)) {
        throw access_error("write");
    }
    take_name();
    sync_folder(folder());
}

void AtomicFile::take_name() {
    if (hidden_.path.empty()) {
        if (link_as(descriptor(), path_)) {
            return;
        }
        // Only renaming can replace a file, and that needs a name to start from.
        hidden_.path = random_hidden_name();
        if (!link_as(descriptor(), hidden_.path)) {
            throw access_error("write");
        }
    }
    if (std::fclose(file_.release()) != 0 || std::rename(hidden_.path.c_str(), path_.c_str()) != 0) {
        throw access_error("write");
    }
    hidden_.path.clear();
}

}  // namespace bromide::io
