// Windows has no fork, so nothing is ever inherited.

#include <mutex>

#include "system/fork.h"

namespace bromide::detail {

namespace {

/// It needs no constructor or destructor to run, so the program's own statics may use Bromide.
std::recursive_mutex process_mutex;

}  // namespace

std::uint64_t fork_generation() {
    return 0;
}

ProcessLock::ProcessLock() {
    process_mutex.lock();
}

ProcessLock::~ProcessLock() {
    process_mutex.unlock();
}

}  // namespace bromide::detail
