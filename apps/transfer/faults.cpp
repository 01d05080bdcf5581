#include "transfer/faults.h"

#include "common/messages.h"
#include "common/picture_files.h"
#include "transfer/options.h"

namespace bromide::app {

std::string with_file_name(const std::string& input, const std::string& message) {
    for (const std::string word : {"source: ", "reference: ", "mask: ", "fit: ", "choose_method: "}) {
        if (message.rfind(word, 0) == 0) {
            return shown_name(input) + ": " + message.substr(word.size());
        }
    }
    return message;
}

void warn(const Warnings& warnings) {
    report_warnings(transfer_name, warnings);
}

void WarningsOnce::add(const std::string& warning) {
    const std::lock_guard lock(mutex_);
    if (shown_.insert(warning).second) {
        warn({warning});
    }
}

void WarningsOnce::about(const std::string& input, const Warnings& warnings) {
    for (const std::string& warning : warnings) {
        add(with_file_name(input, warning));
    }
}

}  // namespace bromide::app
