#pragma once

#include <bromide/error.h>
#include <bromide/io.h>

#include <cerrno>
#include <filesystem>
#include <new>
#include <string>
#include <system_error>

namespace bromide::io {

/// For instance "cannot write: No space left on device".
inline FileError access_error(const char* action, int error_number = errno) {
    const std::error_code cause(error_number, std::generic_category());
    const bool affects_folder = error_number == ENOSPC || error_number == EDQUOT || error_number == EROFS;
    return {std::string("cannot ") + action + ": " + cause.message(), cause, affects_folder};
}

/// Runs `work`, whose errors give only a cause, and puts the file's name before them.
template <class Work>
auto naming_file(const std::filesystem::path& path, Work work) {
    try {
        return work();
    } catch (const FileError& error) {
        throw FileError(plain_text(path.native()) + ": " + error.what(), error.cause(),
                        error.affects_folder());
    } catch (const Error& error) {
        throw Error(error.code(), plain_text(path.native()) + ": " + error.what());
    } catch (const std::bad_alloc&) {
        throw Error(ErrorCode::out_of_memory, plain_text(path.native()) + ": out of memory");
    }
}

inline void name_file_in(Warnings& warnings, const std::filesystem::path& path) {
    for (std::string& warning : warnings) {
        warning.insert(0, plain_text(path.native()) + ": ");
    }
}

}  // namespace bromide::io
