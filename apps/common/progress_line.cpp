#include "common/progress_line.h"

#include <unistd.h>

#include <cstdio>
#include <utility>

namespace bromide::app {

ProgressLine::ProgressLine(std::string label)
    : label_(std::move(label)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
    if (shown_percent_ >= 0) {
        std::fprintf(stderr, "\r%*s\r", static_cast<int>(label_.size() + sizeof " 100%"), "");
    }
}

void ProgressLine::show(double share) {
    constexpr std::chrono::milliseconds patience(500);
    const int percent = static_cast<int>(100 * share);
    if (on_terminal_ && percent > shown_percent_ && std::chrono::steady_clock::now() - start_ > patience) {
        std::fprintf(stderr, "\r%s %3d%%", label_.c_str(), percent);
        shown_percent_ = percent;
    }
}

}  // namespace bromide::app
