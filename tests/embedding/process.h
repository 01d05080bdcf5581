#pragma once

#include <malloc.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <thread>

namespace bromide::test {

inline long thread_count() {
    // A thread stays listed for a moment after it has been joined.
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

/// When threads happen to collide, malloc makes another arena, which would count as a leak.
inline void keep_one_malloc_arena() {
    mallopt(M_ARENA_MAX, 1);
}

/// What malloc has handed out and not had back.
inline long heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<long>(heap.uordblks + heap.hblkhd);
}

inline long mapped_bytes() {
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace bromide::test
