#include "transfer/choices.h"

#include <algorithm>

#include "common/messages.h"
#include "common/picture_files.h"

namespace bromide::app {

void report_choice(const MethodChoice& choice, const std::string& photos) {
    const auto names = method_names();
    const auto named = std::find_if(names.begin(), names.end(),
                                    [&](const auto& row) { return row.second == choice.method; });
    report(transfer_name, "auto chose " + named->first + (photos.empty() ? "" : " for " + photos) +
                              ", because " + choice.reason);
}

void Choices::add(std::size_t file, const MethodChoice& choice) {
    const std::lock_guard lock(mutex_);
    files_by_choice_[{choice.method, choice.reason}].insert(file);
}

void Choices::report_all() const {
    for (const auto& [choice, files] : files_by_choice_) {
        std::string photos = shown_name(files_[*files.begin()].source);
        if (files.size() > 1) {
            photos += " and " + std::to_string(files.size() - 1) + " more";
        }
        report_choice({choice.first, choice.second}, files_.size() > 1 ? photos : "");
    }
}

}  // namespace bromide::app
