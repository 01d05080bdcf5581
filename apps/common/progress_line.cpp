#include "common/progress_line.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <utility>

#include "common/system/process.h"

namespace bromide::app {

namespace {
std::atomic<bool> bar_is_shown = false;
}

ProgressLine::ProgressLine(std::string label) : label_(std::move(label)) {}

ProgressLine::~ProgressLine() {
    write_to_stderr(eraser());
    bar_is_shown = false;
}

const char* ProgressLine::eraser() {
    return bar_is_shown ? "\r\x1b[K" : "";
}

void ProgressLine::show(double share) {
    constexpr double patience_seconds = 0.5;
    constexpr int width = 24;
    const std::lock_guard lock(mutex_);
    const int thousandths = std::clamp(static_cast<int>(1000 * share), 0, 1000);
    const double spent = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (thousandths <= std::max(shown_thousandths_, 0) || spent < patience_seconds || !is_terminal(stderr)) {
        return;
    }
    shown_thousandths_ = thousandths;
    bar_is_shown = true;
    const auto left = static_cast<int>(std::ceil(spent * std::max(1 - share, 0.0) / share));
    char bar[80];
    std::snprintf(bar, sizeof bar, " [%-*s] %3d%%, %d:%02d left", width,
                  std::string(thousandths * width / 1000, '#').c_str(), thousandths / 10, left / 60,
                  left % 60);
    write_to_stderr(eraser() + label_ + bar);
}

}  // namespace bromide::app
