#pragma once

#include <chrono>
#include <string>

namespace bromide::app {

/// A percentage on stderr that overwrites itself and is erased at the end. It shows only on a terminal,
/// and only once the job has taken long enough to be waited for.
class ProgressLine {
public:
    explicit ProgressLine(std::string label);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    /// `share` is from 0 to 1. The line never goes back.
    void show(double share);

private:
    std::string label_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    bool on_terminal_;
    int shown_percent_ = -1;
};

}  // namespace bromide::app
