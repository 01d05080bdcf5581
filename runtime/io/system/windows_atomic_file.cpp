// Windows has no nameless files, so the bytes always go to a temporary name beside the file's own.

#include <fcntl.h>

#include <vector>

#include "atomic_file.h"
#include "file_errors.h"
#include "system/windows_handle.h"

namespace bromide::io {
namespace {

namespace fs = std::filesystem;

/// The messages are the C library's, as on other systems. Windows's own are not in UTF-8.
FileError write_error(DWORD code = GetLastError()) {
    switch (code) {
        case ERROR_SHARING_VIOLATION:
            return {"cannot write: another program has it open",
                    make_error_code(std::errc::device_or_resource_busy)};
        case ERROR_INVALID_NAME:
            return {"cannot write: Windows does not allow this name",
                    make_error_code(std::errc::invalid_argument)};
        case ERROR_WRITE_PROTECT:
            return access_error("write", EROFS);
        default:
            const std::error_condition cause =
                std::system_category().default_error_condition(static_cast<int>(code));
            return access_error("write", cause.category() == std::generic_category() ? cause.value() : EIO);
    }
}

/// The file that is to be replaced, or null if there is none. Opening it shows that it may be written.
Handle open_earlier(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
        throw not_a_regular_file(true);
    }
    // Wine would let root open a file that is marked read-only.
    const DWORD attributes = GetFileAttributesW(path.c_str());
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0) {
        throw access_error("write", EACCES);
    }
    Handle earlier = open_handle(path.c_str(), GENERIC_WRITE | DELETE, OPEN_EXISTING, 0);
    if (!earlier && GetLastError() != ERROR_FILE_NOT_FOUND && GetLastError() != ERROR_PATH_NOT_FOUND) {
        throw write_error();
    }
    if (earlier && GetFileType(earlier.get()) != FILE_TYPE_DISK) {
        throw not_a_regular_file(false);
    }
    return earlier;
}

/// The name at the end of a chain of symbolic links.
fs::path final_target(const fs::path& path, HANDLE file) {
    if ((GetFileAttributesW(path.c_str()) & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
        return path;
    }
    std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
    name.resize(GetFinalPathNameByHandleW(file, name.data(), name.size(), 0));
    if (name.empty()) {
        throw write_error();
    }
    return name;
}

/// Who may use the file. Empty where the file system does not keep that.
std::vector<char> access_list_of(HANDLE file) {
    DWORD size = 0;
    GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    std::vector<char> list(size);
    if (size != 0 &&
        GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, list.data(), size, &size) == 0) {
        throw write_error();
    }
    return list;
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
    std::vector<char> access_list;
    if (const Handle earlier = open_earlier(path)) {
        path_ = final_target(path, earlier.get());
        access_list = access_list_of(earlier.get());
    }
    SECURITY_ATTRIBUTES security{sizeof security, access_list.empty() ? nullptr : access_list.data(), FALSE};
    fs::path name = random_hidden_name();
    Handle created = open_handle(name.c_str(), GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, &security);
    if (!created) {
        throw creation_error(write_error());
    }
    hidden_.path = std::move(name);

    const int number = _open_osfhandle(reinterpret_cast<intptr_t>(created.get()), _O_WRONLY | _O_NOINHERIT);
    if (number < 0) {
        throw access_error("write");
    }
    // The descriptor owns the handle from here on.
    [[maybe_unused]] HANDLE handed_over = created.release();
    file_.reset(_fdopen(number, "wb"));
    if (!file_) {
        _close(number);
        throw std::bad_alloc();
    }
}

// Windows starts writing its cache out by itself, within a second.
void AtomicFile::start_sending() {}

fs::path AtomicFile::name_for_child() const {
    return hidden_.path;
}

void AtomicFile::commit() {
    if (std::fflush(file_.get()) != 0) {
        throw access_error("write");
    }
    // These two codes come from file systems that cannot sync at all.
    if (FlushFileBuffers(handle_of(file_.get())) == 0 && GetLastError() != ERROR_INVALID_FUNCTION &&
        GetLastError() != ERROR_NOT_SUPPORTED) {
        throw write_error();
    }
    if (std::fclose(file_.release()) != 0) {
        throw access_error("write");
    }
    take_name();
}

void AtomicFile::take_name() {
    // A virus scanner or an indexer may hold either file for a moment, which forbids the move.
    constexpr int most_tries = 20;
    constexpr DWORD pause_milliseconds = 50;
    constexpr DWORD flags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
    for (int tries = 1; MoveFileExW(hidden_.path.c_str(), path_.c_str(), flags) == 0; ++tries) {
        const DWORD code = GetLastError();
        if (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION) {
            throw write_error(code);
        }
        if (tries == most_tries) {
            // The constructor found that the rights suffice.
            throw write_error(ERROR_SHARING_VIOLATION);
        }
        Sleep(pause_milliseconds);
    }
    hidden_.path.clear();
}

}  // namespace bromide::io
