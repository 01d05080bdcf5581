#pragma once

#include <bromide/device.h>

#include <future>
#include <system_error>

namespace bromide::app {

/// Starts `task` on a thread of its own. If the process may use only one thread, or no more will start, the
/// task runs on the thread that asks for its result.
template <class Task>
auto in_background(const Task& task) {
    const auto later = [&] { return std::async(std::launch::deferred, task); };
    try {
        // std::async's own fallback would run a task whose captures it has already moved to the failed
        // thread.
        return host_threads() > 1 ? std::async(std::launch::async, task) : later();
    } catch (const std::system_error&) {
        return later();
    }
}

}  // namespace bromide::app
