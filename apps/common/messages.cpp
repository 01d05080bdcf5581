#include "common/messages.h"

#include <bromide/io.h>

#include "common/progress_line.h"
#include "common/system/process.h"

namespace bromide::app {

void report(std::string_view command, std::string_view text) {
    const std::string line = ProgressLine::eraser() + std::string(command) + ": " + plain_text(text) + '\n';
    write_to_stderr(line);
}

void report_warnings(std::string_view command, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        report(command, "warning: " + warning);
    }
}

}  // namespace bromide::app
