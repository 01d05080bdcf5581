#pragma once

#include <map>
#include <mutex>
#include <set>

#include "transfer/frames.h"

namespace bromide::app {

/// Says what `--method auto` chose, and why. `photos` is empty, or says for which of several photos.
void report_choice(const MethodChoice& choice, const std::string& photos = "");

/// What `auto` chose for photos that each get their own look. A line for each photo would bury the warnings,
/// so there is one for each reason.
class Choices {
public:
    explicit Choices(const std::vector<Frame>& frames) : frames_(frames) {}

    /// Any thread may call it.
    void add(std::size_t frame, const MethodChoice& choice);

    void report_all() const;

private:
    const std::vector<Frame>& frames_;
    std::mutex mutex_;
    std::map<std::pair<Method, std::string>, std::set<std::size_t>> frames_by_choice_;
};

}  // namespace bromide::app
