#include <sys/wait.h>

#include <cstdio>

#include "fixtures.h"

namespace bromide::test {
namespace {

std::string shell_quoted(const std::string& word) {
    std::string quoted = "'";
    for (const char character : word) {
        quoted += character == '\'' ? "'\\''" : std::string(1, character);
    }
    return quoted + "'";
}

}  // namespace

Outcome run_transfer(const ScratchFolder& folder, const std::vector<std::string>& arguments,
                     const std::string& shell_prefix) {
    return run_program(BROMIDE_TRANSFER_COMMAND, folder, arguments, shell_prefix);
}

Outcome run_program(const std::string& program, const ScratchFolder& folder,
                    const std::vector<std::string>& arguments, const std::string& shell_prefix) {
    std::string line =
        "cd " + shell_quoted(folder.file(".")) + " && " + shell_prefix + " " + shell_quoted(program);
    for (const std::string& argument : arguments) {
        line += " " + shell_quoted(argument);
    }
    std::FILE* pipe = popen((line + " 2>&1").c_str(), "r");
    if (pipe == nullptr) {
        throw std::runtime_error("cannot run " + line);
    }
    std::string output;
    for (int character = std::getc(pipe); character != EOF; character = std::getc(pipe)) {
        output += static_cast<char>(character);
    }
    const int status = pclose(pipe);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

}  // namespace bromide::test
