#include "status.h"

#include <bromide/error.h>

#include <new>

namespace bromide::c_api {

namespace {

// These are arrays because a thread_local with a destructor would keep the library from being unloaded, and
// because the message that memory has run out must need none.
thread_local char last_error[4096];
thread_local char last_warnings[4096];

struct StoppedByCallback : std::runtime_error {
    StoppedByCallback(bromide_status given, const std::string& message)
        : std::runtime_error(message), status(given) {}

    bromide_status status;
};

bromide_status status_of(ErrorCode code) {
    switch (code) {
        case ErrorCode::invalid_argument:
            return BROMIDE_INVALID_ARGUMENT;
        case ErrorCode::shape_mismatch:
            return BROMIDE_SHAPE_MISMATCH;
        case ErrorCode::device_mismatch:
        case ErrorCode::not_on_host:
            return BROMIDE_DEVICE_MISMATCH;
        case ErrorCode::overlap:
            return BROMIDE_OVERLAP;
        case ErrorCode::too_large:
            return BROMIDE_TOO_LARGE;
        case ErrorCode::unavailable:
            return BROMIDE_UNAVAILABLE;
        case ErrorCode::out_of_memory:
            return BROMIDE_OUT_OF_MEMORY;
        case ErrorCode::device_failure:
            return BROMIDE_DEVICE_FAILURE;
        case ErrorCode::file_access:
            return BROMIDE_FILE_ACCESS;
        case ErrorCode::file_format:
            return BROMIDE_FILE_FORMAT;
        case ErrorCode::cancelled:
            return BROMIDE_CANCELLED;
    }
    return BROMIDE_UNEXPECTED;
}

bromide_status failed(bromide_status status, const char* message) noexcept {
    copy_text(message, last_error, sizeof last_error);
    last_warnings[0] = '\0';
    return status;
}

}  // namespace

bromide_status status_of_exception() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return failed(status_of(error.code()), error.what());
    } catch (const StoppedByCallback& stop) {
        return failed(stop.status, stop.what());
    } catch (const std::bad_alloc&) {
        return failed(BROMIDE_OUT_OF_MEMORY, "the host is out of memory");
    } catch (const std::exception& error) {
        return failed(BROMIDE_UNEXPECTED, error.what());
    } catch (...) {
        return failed(BROMIDE_UNEXPECTED, "an exception of an unknown type was thrown");
    }
}

void keep_warnings(const Warnings& warnings) {
    std::string lines;
    for (const std::string& warning : warnings) {
        lines.append(warning).push_back('\n');
    }
    copy_text(lines, last_warnings, sizeof last_warnings);
}

void heed(bromide_status status, const char* callback) {
    if (status != BROMIDE_OK) {
        const std::string how = status == BROMIDE_CANCELLED ? "cancelled the work"
                                                            : "returned the status " + std::to_string(status);
        throw StoppedByCallback(status, std::string(callback) + ": the callback " + how);
    }
}

Progress progress_of(bromide_progress_fn progress, void* user) {
    if (progress == nullptr) {
        return {};
    }
    return [=](double share) {
        heed(progress(share, user), "progress");
        return true;
    };
}

void copy_text(std::string_view text, char* to, std::size_t capacity) noexcept {
    std::size_t length = text.size() < capacity ? text.size() : capacity - 1;
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) {
        --length;
    }
    text.copy(to, length);
    to[length] = '\0';
}

}  // namespace bromide::c_api

int bromide_api_level() {
    return BROMIDE_API_LEVEL;
}

const char* bromide_version() {
    return BROMIDE_VERSION;
}

const char* bromide_last_error() {
    return bromide::c_api::last_error;
}

const char* bromide_last_warnings() {
    return bromide::c_api::last_warnings;
}
