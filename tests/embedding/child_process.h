#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <functional>
#include <string>

namespace bromide::test {

/// Runs `work` in a forked child, which then calls exit(). Returns "ok" if `work` returned true and the child
/// ended well, and otherwise what went wrong. A child that hangs is ended by an alarm.
inline std::string in_child(const std::function<bool()>& work) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        try {
            std::exit(work() ? 0 : 1);
        } catch (const std::exception& error) {
            std::fprintf(stderr, "the child threw: %s\n", error.what());
            std::exit(2);
        }
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        return "no child";
    }
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
           : status == 0       ? "ok"
                               : "status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace bromide::test
