#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "parallel.h"

namespace bromide::io {

/// Calls make(0) to make(count - 1) on up to `threads` threads, which must be at least 1, and hands the
/// results to `take` in order, one at a time. At most two results for each thread exist at once, however slow
/// one call is. After an exception nothing more is taken, and it is rethrown here.
template <class Make, class Take>
void parallel_in_order(int count, int threads, const Make& make, const Take& take) {
    std::mutex mutex;
    std::condition_variable changed;
    std::map<int, decltype(make(0))> waiting;
    int next = 0;
    bool failed = false;
    parallel_for(count, threads, [&](int index) {
        std::unique_lock lock(mutex);
        changed.wait(lock, [&] { return failed || (index - next) / 2 < threads; });
        if (failed) {
            return;
        }
        try {
            lock.unlock();
            auto result = make(index);
            lock.lock();
            waiting.emplace(index, std::move(result));
            for (; !failed && waiting.count(next) != 0; ++next) {
                take(waiting.extract(next).mapped());
            }
        } catch (...) {
            if (!lock) {
                lock.lock();
            }
            failed = true;
            changed.notify_all();
            throw;
        }
        changed.notify_all();
    });
}

}  // namespace bromide::io
