#pragma once

// The numbers that the filters' generators and their wrappers must agree on.

namespace bromide::detail {

/// The columns of a strip that each GPU thread sums. It is odd, so that neighbouring threads use different
/// banks of shared memory, and three words of bytes hold whole pixels of any channel count.
constexpr int strip_thread_columns = 3;

/// The threads of a block that takes a strip, unless a profile says otherwise.
constexpr int strip_threads = 256;

/// The same for sums of 64 bits, so that they fit in 32 KiB.
constexpr int wide_strip_threads = 192;

}  // namespace bromide::detail
