#include "common/messages.h"

#include <bromide/io.h>

#include <cstdio>

#include "common/progress_line.h"

namespace bromide::app {

void report(std::string_view command, std::string_view text) {
    const std::string line = ProgressLine::eraser() + std::string(command) + ": " + plain_text(text) + '\n';
    std::fputs(line.c_str(), stderr);
}

void report_warnings(std::string_view command, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        report(command, "warning: " + warning);
    }
}

}  // namespace bromide::app
