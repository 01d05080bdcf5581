#pragma once

#include <cstdint>

// The child of a fork has a copy of all the parent's memory, but only the thread that forked. A lock that
// another thread held stays held there for ever, and so does the hidden lock of a static that was being
// initialised.

namespace bromide::detail {

/// How many forks lie between the process that loaded Bromide and this one. An object that depends on threads
/// notes this number, and so can tell that it was inherited.
std::uint64_t fork_generation();

/// Holds the one lock for the state that a whole process shares. A fork waits for it, so the child finds that
/// state complete and the lock free. A thread may take it again while it holds it.
///
/// Never call a GPU driver or a caller's code under it: they may fork.
class ProcessLock {
public:
    ProcessLock();
    ProcessLock(const ProcessLock&) = delete;
    ProcessLock& operator=(const ProcessLock&) = delete;
    ~ProcessLock();
};

}  // namespace bromide::detail
