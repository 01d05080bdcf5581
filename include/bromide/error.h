#pragma once

#include <stdexcept>
#include <string>

namespace bromide {

enum class ErrorCode {
    invalid_argument,
    shape_mismatch,
    device_mismatch,
    overlap,         ///< An output shares memory with an input, and the op cannot work in place.
    too_large,       ///< Beyond one of Bromide's size limits, or one that the caller set.
    not_on_host,     ///< Element access to pixels that live on another device.
    unavailable,     ///< No such driver or device.
    out_of_memory,   ///< On the host or on a device.
    device_failure,  ///< A driver call or a kernel failed.
    file_access,     ///< A file cannot be opened, read or written.
    file_format,     ///< A file is empty, damaged, or of a type that Bromide does not read or write.
    cancelled,       ///< The caller's Progress function returned false.
};

/// Every failure in Bromide. The message names the op or file, and the bad value.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

    ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

}  // namespace bromide
