#pragma once

#include <bromide/device.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <system_error>
#include <vector>

namespace bromide::io {

/// Calls task(0) to task(count - 1), starting them in order, on up to `threads` threads, where 0
/// means host_threads(). After an exception no more are started, and it is rethrown here.
template <class Task>
void parallel_for(int count, int threads, const Task& task) {
    std::atomic<int> next{0};
    const auto work = [&] {
        try {
            for (int index = next++; index < count; index = next++) {
                task(index);
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> workers;
    for (int started = 1; started < std::min(count, threads > 0 ? threads : host_threads()); ++started) {
        try {
            workers.push_back(std::async(std::launch::async, work));
        } catch (const std::system_error&) {
            break;  // The system has no more threads to give, so those that run share all the tasks.
        }
    }
    work();
    for (std::future<void>& worker : workers) {
        worker.get();
    }
}

}  // namespace bromide::io
