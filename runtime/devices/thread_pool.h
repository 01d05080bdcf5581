#pragma once

#include <cstdint>

// The threads that run every parallel loop on the host. They stand in for Halide's pool, which does not
// survive a fork or a thread that fails to start.

namespace bromide::detail {

/// Returns 0 unless it fails, and never throws. This is the type of a loop's body in a pipeline.
using Task = int (*)(void* context, int index, std::uint8_t* closure);

/// Calls `task` for `count` indices from `first`, on the calling thread and on any of the pool's that are
/// free. Any number of threads may do this at once, and so may a task. After a failure the tasks that have
/// not started are left out, and its status is returned.
int run_in_parallel(Task task, void* context, int first, int count, std::uint8_t* closure) noexcept;

/// How many threads may work on one loop, its caller included. The system may allow fewer to start.
int pool_size();

/// Ends the pool's threads. The next loop starts new ones. No loop may be running.
void resize_pool(int size);

}  // namespace bromide::detail
