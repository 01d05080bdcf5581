#pragma once

#include <map>
#include <mutex>
#include <set>

#include "transfer/source_files.h"

namespace bromide::app {

/// Says what `--method auto` chose, and why. `photos` is empty, or says for which of several photos.
void report_choice(const MethodChoice& choice, const std::string& photos = "");

/// What `auto` chose for photos that each get their own look. A line for each photo would bury the warnings,
/// so there is one for each reason.
class Choices {
public:
    explicit Choices(const std::vector<SourceFile>& files) : files_(files) {}

    /// Any thread may call it.
    void add(std::size_t file, const MethodChoice& choice);

    void report_all() const;

private:
    const std::vector<SourceFile>& files_;
    std::mutex mutex_;
    std::map<std::pair<Method, std::string>, std::set<std::size_t>> files_by_choice_;
};

}  // namespace bromide::app
