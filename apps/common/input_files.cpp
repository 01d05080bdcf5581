#include "common/input_files.h"

#include <bromide/error.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/picture_files.h"

namespace bromide::app {

void InputFiles::add(const std::string& name) {
    struct stat file {};
    if ((name == standard_stream ? fstat(STDIN_FILENO, &file) : stat(name.c_str(), &file)) == 0) {
        names_.try_emplace({file.st_dev, file.st_ino}, shown_name(name));
    }
}

void InputFiles::refuse_to_overwrite(const std::string& output) const {
    struct stat file {};
    if (output == standard_stream || stat(output.c_str(), &file) != 0) {
        return;
    }
    if (const auto input = names_.find({file.st_dev, file.st_ino}); input != names_.end()) {
        throw Error(ErrorCode::file_access,
                    output + ": the output would overwrite the input " + input->second);
    }
}

}  // namespace bromide::app
