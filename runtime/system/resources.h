#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

// How much of the machine this process may use. `root` stands before every path that is read, so that a test
// can supply its own /proc and /sys.

namespace bromide::detail {

/// How many CPUs a container's quota of time would keep busy, rounded up. Nothing if there is no quota.
std::optional<int64_t> cpu_quota(const std::string& root = "");

/// The CPUs in the calling thread's affinity mask, or that quota if it is lower.
int usable_cpus(const std::string& root = "");

/// The machine's memory in bytes, or a container's limit if that is lower.
std::size_t usable_memory(const std::string& root = "");

}  // namespace bromide::detail
