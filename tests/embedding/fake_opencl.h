#pragma once

#include <cstddef>
#include <string>

/// The state of a stand-in for libOpenCL.so.1. Of its devices only the last two are usable. It holds no
/// pixels and runs nothing. Only one thread may use it.
struct FakeOpencl {
    static constexpr std::size_t memory_bytes = std::size_t{400} << 20;

    std::size_t bytes_in_use = 0;
    std::size_t bytes_released = 0;      ///< Of those. They are free once the queue has finished.
    std::size_t threads_reported = 256;  ///< For any kernel's work group.
    std::size_t threads_launched = 256;  ///< The most that a launch takes.
    std::string last_source;
};

FakeOpencl& fake_opencl();
