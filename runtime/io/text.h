#pragma once

#include <bromide/photo.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

// Small helpers for text, and for bytes that are searched as text. None depends on the locale.

namespace bromide::io {

inline std::string_view as_text(const Bytes& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes as_bytes(std::string_view text) {
    return {text.begin(), text.end()};
}

inline bool starts_with(std::string_view text, std::string_view start) {
    return text.substr(0, start.size()) == start;
}

/// A question mark in the pattern stands for any byte.
inline bool starts_with_pattern(std::string_view text, std::string_view pattern) {
    return pattern.size() <= text.size() &&
           std::equal(pattern.begin(), pattern.end(), text.begin(),
                      [](char wanted, char found) { return wanted == '?' || wanted == found; });
}

std::string in_lower_case(std::string_view text);

bool is_utf8(std::string_view bytes);
std::string latin1_to_utf8(std::string_view latin1);

/// Two digits.
std::string in_hexadecimal(uint8_t byte);

/// For instance "8 MB" or "15.2 MB", rounded up.
std::string in_megabytes(std::size_t bytes);

/// For instance "a, b or c", where the conjunction is "or".
std::string listed(const std::vector<std::string>& items, std::string_view conjunction);

/// Like `plain_text`, but only printable ASCII stays.
std::string plain_ascii(std::string_view bytes);

}  // namespace bromide::io
