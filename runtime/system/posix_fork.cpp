#include <pthread.h>

#include <mutex>

#include "system/fork.h"

namespace bromide::detail {

namespace {

/// Only a child writes it, while it has one thread.
std::uint64_t generation = 0;

// A std::recursive_mutex would not do: it knows its owner by an id that changes in the child.
std::mutex process_mutex;
thread_local int times_held = 0;

void lock() {
    if (times_held++ == 0) {
        process_mutex.lock();
    }
}

void unlock() {
    if (--times_held == 0) {
        process_mutex.unlock();
    }
}

void start_child() {
    ++generation;
    unlock();
}

/// The priority puts this before the program's own statics, which may use Bromide.
[[gnu::constructor(101)]] void watch_for_forks() {
    pthread_atfork(lock, unlock, start_child);
}

}  // namespace

std::uint64_t fork_generation() {
    return generation;
}

ProcessLock::ProcessLock() {
    lock();
}

ProcessLock::~ProcessLock() {
    unlock();
}

}  // namespace bromide::detail
