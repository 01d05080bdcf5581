#include "child_process.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "fixtures.h"

namespace bromide::test {

std::string in_child_process(const std::function<std::string()>& work) {
    const ScratchFolder folder;
    const Path answer = folder.file("answer");
    std::FILE* const file = std::fopen(answer.c_str(), "w");
    const pid_t child = file != nullptr ? fork() : -1;
    if (child < 0) {
        throw std::runtime_error("cannot start a child process");
    }
    if (child == 0) {
        try {
            std::fputs(work().c_str(), file);
        } catch (const std::exception& error) {
            std::fputs(error.what(), file);
        }
        _exit(std::fclose(file));
    }
    std::fclose(file);
    int status = 0;
    waitpid(child, &status, 0);
    const Bytes text = read_file(answer);
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : std::string(text.begin(), text.end());
}

}  // namespace bromide::test
