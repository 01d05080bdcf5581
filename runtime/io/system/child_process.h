#pragma once

#include <memory>
#include <string>
#include <vector>

namespace bromide::io {

/// A program that is run with no shell. Unless it has been waited for, it is killed when this goes.
class ChildProcess {
public:
    /// The first argument is the program, which is looked for on the PATH. Arguments are in UTF-8, or are a
    /// path's own bytes. Throws an `unavailable` Error if it cannot be started.
    explicit ChildProcess(const std::vector<std::string>& arguments);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// From its stdout. It gives fewer bytes than `count` only at the end.
    std::size_t read(void* bytes, std::size_t count);

    /// To its stdin. Returns false if it no longer reads.
    bool write(const void* bytes, std::size_t count);

    struct Ending {
        std::string failure;  ///< Empty for success, and otherwise such as "it ended with status 1".
        bool was_killed;
        std::string messages;  ///< The first 64 KiB of its stderr.
    };

    /// Ends its stdin, and waits for it. Call it once.
    Ending wait();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace bromide::io
