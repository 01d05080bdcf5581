#pragma once

#include <bromide/error.h>
#include <bromide/io.h>

#include <cerrno>
#include <filesystem>
#include <new>
#include <string>
#include <system_error>

#include "system/files.h"

namespace bromide::io {

/// For instance "cannot write: No space left on device".
inline FileError access_error(const char* action, int error_number = errno) {
    const std::error_code cause(error_number, std::generic_category());
    const bool affects_folder = error_number == ENOSPC || error_number == over_quota || error_number == EROFS;
    return {std::string("cannot ") + action + ": " + cause.message(), cause, affects_folder};
}

/// If a new file is not permitted in a folder, no other will be.
inline FileError creation_error(const FileError& error) {
    const bool folder_is_read_only =
        error.cause() == std::errc::permission_denied || error.cause() == std::errc::operation_not_permitted;
    return {error.what(), error.cause(), error.affects_folder() || folder_is_read_only};
}

inline FileError not_a_regular_file(bool is_folder) {
    return {"cannot write: it is not a regular file",
            make_error_code(is_folder ? std::errc::is_a_directory : std::errc::not_supported)};
}

/// Runs `work`, whose errors give only a cause, and puts the file's name before them.
template <class Work>
auto naming_file(const std::filesystem::path& path, Work work) {
    try {
        return work();
    } catch (const FileError& error) {
        throw FileError(plain_text(path.u8string()) + ": " + error.what(), error.cause(),
                        error.affects_folder());
    } catch (const Error& error) {
        throw Error(error.code(), plain_text(path.u8string()) + ": " + error.what());
    } catch (const std::bad_alloc&) {
        throw Error(ErrorCode::out_of_memory, plain_text(path.u8string()) + ": out of memory");
    }
}

inline void name_file_in(Warnings& warnings, const std::filesystem::path& path) {
    for (std::string& warning : warnings) {
        warning.insert(0, plain_text(path.u8string()) + ": ");
    }
}

}  // namespace bromide::io
