#include "text.h"

#include <bromide/io.h>

#include <locale>

namespace bromide {
namespace {

template <class Predicate>
std::string escaped(std::string_view bytes, const Predicate& is_unwanted_at) {
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const auto code = static_cast<unsigned char>(bytes[at]);
        if (code < ' ' || code == 0x7f || is_unwanted_at(at)) {
            text += "\\x" + io::in_hexadecimal(code);
        } else {
            text += bytes[at];
        }
    }
    return text;
}

}  // namespace

std::string plain_text(std::string_view bytes) {
    // U+0080 to U+009F are control characters too.
    const auto starts_control = [&](std::size_t at) {
        return at + 1 < bytes.size() && bytes[at] == '\xc2' && (bytes[at + 1] & 0xe0) == 0x80;
    };
    return escaped(bytes,
                   [&](std::size_t at) { return starts_control(at) || (at > 0 && starts_control(at - 1)); });
}

std::string io::in_lower_case(std::string_view text) {
    std::string lower(text);
    std::use_facet<std::ctype<char>>(std::locale::classic())
        .tolower(lower.data(), lower.data() + lower.size());
    return lower;
}

bool io::is_utf8(std::string_view bytes) {
    const auto& utf8 = std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(std::locale::classic());
    std::mbstate_t state{};
    const int valid_bytes = utf8.length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size());
    return static_cast<std::size_t>(valid_bytes) == bytes.size();
}

std::string io::latin1_to_utf8(std::string_view latin1) {
    std::string utf8;
    for (const unsigned char code : latin1) {
        if (code < 0x80) {
            utf8 += static_cast<char>(code);
        } else {
            utf8 += {static_cast<char>(0xc0 | code >> 6), static_cast<char>(0x80 | (code & 0x3f))};
        }
    }
    return utf8;
}

std::string io::in_hexadecimal(uint8_t byte) {
    constexpr std::string_view digits = "0123456789abcdef";
    return {digits[byte / 16], digits[byte % 16]};
}

std::string io::in_megabytes(std::size_t bytes) {
    const std::size_t tenths = (bytes + 99'999) / 100'000;
    return std::to_string(tenths / 10) + (tenths % 10 == 0 ? "" : "." + std::to_string(tenths % 10)) + " MB";
}

std::string io::listed(const std::vector<std::string>& items, std::string_view conjunction) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i > 0) {
            text += i + 1 < items.size() ? ", " : " " + std::string(conjunction) + " ";
        }
        text += items[i];
    }
    return text;
}

std::string io::plain_ascii(std::string_view bytes) {
    return escaped(bytes, [&](std::size_t at) { return (bytes[at] & 0x80) != 0; });
}

}  // namespace bromide
