#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "common/system/process.h"

namespace bromide::app {

const char* const path_of_stdin = "/dev/stdin";

std::vector<std::string> prepare_process(int argc, const char* const* argv) {
    // A file size limit then fails the write, rather than killing the process with a file half written.
    std::signal(SIGXFSZ, SIG_IGN);
    return {argv, argv + argc};
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

void write_to_stderr(const std::string& text) {
    std::fputs(text.c_str(), stderr);
}

std::optional<FileIdentity> identity_of(const std::string& name) {
    struct stat file {};
    return stat(name.c_str(), &file) == 0 ? std::optional(FileIdentity(file.st_dev, file.st_ino))
                                          : std::nullopt;
}

std::optional<FileIdentity> identity_of_stdin() {
    struct stat file {};
    return fstat(STDIN_FILENO, &file) == 0 ? std::optional(FileIdentity(file.st_dev, file.st_ino))
                                           : std::nullopt;
}

}  // namespace bromide::app
