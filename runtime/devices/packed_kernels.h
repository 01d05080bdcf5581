#pragma once

#include <string>
#include <string_view>

// A GPU pipeline holds its kernels as text, in OpenCL C or PTX, which would be most of a program's size. The
// generators pack that text, and a driver unpacks it just before compiling it. Both compile this one file.

namespace bromide::detail {

/// Packed kernels start with these bytes.
constexpr std::string_view packed_kernels_mark = "\177kernels";

/// `text` must hold no null character.
std::string pack_kernels(std::string_view text);

/// `packed` must be a result of pack_kernels, which marks its own end. Plain text is returned as it is.
std::string unpack_kernels(const char* packed);

}  // namespace bromide::detail
