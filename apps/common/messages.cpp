#include "common/messages.h"

#include <cstdio>

#include "common/progress_line.h"

namespace bromide::app {

void report(std::string_view command, std::string_view text) {
    constexpr std::string_view hex_digits = "0123456789abcdef";
    std::string line = ProgressLine::eraser() + std::string(command) + ": ";
    for (const char character : text) {
        const auto code = static_cast<unsigned char>(character);
        if (code < ' ' || code == 0x7f) {
            line += {'\\', 'x', hex_digits[code / 16], hex_digits[code % 16]};
        } else {
            line += character;
        }
    }
    line += '\n';
    std::fputs(line.c_str(), stderr);
}

void report_warnings(std::string_view command, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        report(command, "warning: " + warning);
    }
}

}  // namespace bromide::app
