#include "common/input_files.h"

#include <bromide/error.h>

#include "common/picture_files.h"

namespace bromide::app {

void InputFiles::add(const std::string& name) {
    if (const auto file = name == standard_stream ? identity_of_stdin() : identity_of(name)) {
        names_.try_emplace(*file, shown_name(name));
    }
}

void InputFiles::refuse_to_overwrite(const std::string& output) const {
    const auto file = output == standard_stream ? std::nullopt : identity_of(output);
    if (!file) {
        return;
    }
    if (const auto input = names_.find(*file); input != names_.end()) {
        throw Error(ErrorCode::file_access,
                    output + ": the output would overwrite the input " + input->second);
    }
}

}  // namespace bromide::app
