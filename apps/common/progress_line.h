#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace bromide::app {

/// A bar with the time left, on stderr, that overwrites itself and is erased at the end. It shows only on a
/// terminal, and only once the job has taken long enough to be waited for.
class ProgressLine {
public:
    explicit ProgressLine(std::string label);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    /// `share` is from 0 to 1. The line never goes back. Any thread may call it.
    void show(double share);

    /// What a message must start with, so as not to run on from a bar.
    static const char* eraser();

private:
    std::string label_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::mutex mutex_;
    int shown_thousandths_ = -1;
};

}  // namespace bromide::app
