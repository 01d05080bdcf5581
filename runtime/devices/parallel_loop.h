#pragma once

#include <exception>
#include <vector>

#include "devices/thread_pool.h"

namespace bromide::detail {

/// Calls `body` for each of a few indices from 0, on the pool's threads. If any throw, the exception of the
/// lowest index is thrown here.
template <class Body>
void for_each_in_parallel(int count, const Body& body) {
    struct Loop {
        const Body& body;
        std::vector<std::exception_ptr> failures;
    } loop{body, std::vector<std::exception_ptr>(count)};
    const Task task = [](void* context, int index, std::uint8_t* /*closure*/) {
        Loop& own = *static_cast<Loop*>(context);
        try {
            own.body(index);
        } catch (...) {
            own.failures[index] = std::current_exception();
        }
        return 0;
    };
    run_in_parallel(task, &loop, 0, count, nullptr);
    for (const std::exception_ptr& failure : loop.failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

}  // namespace bromide::detail
