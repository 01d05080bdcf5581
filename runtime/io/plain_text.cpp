#include "plain_text.h"

#include <bromide/io.h>

namespace bromide {
namespace {

template <class Predicate>
std::string escaped(std::string_view bytes, const Predicate& is_unwanted_at) {
    constexpr std::string_view hex_digits = "0123456789abcdef";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const auto code = static_cast<unsigned char>(bytes[at]);
        if (code < ' ' || code == 0x7f || is_unwanted_at(at)) {
            text += {'\\', 'x', hex_digits[code / 16], hex_digits[code % 16]};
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

std::string io::plain_ascii(std::string_view bytes) {
    return escaped(bytes, [&](std::size_t at) { return (bytes[at] & 0x80) != 0; });
}

}  // namespace bromide
