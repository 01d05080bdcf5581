#pragma once

#include <bromide/error.h>

#include <mutex>
#include <optional>
#include <string_view>

#include "devices/driver.h"

namespace bromide::detail {

class Program;

/// The user_context of one call into Halide. It tells the runtime's hooks which device to use, and keeps
/// the call's first error, which may come from any of the pool's threads.
class CallContext {
public:
    explicit CallContext(Driver& driver) : driver_(driver) {}

    Driver& driver() const { return driver_; }
    void report(ErrorCode code, const char* message) noexcept;

    /// Only for the calling thread, while no pool thread works for this call.
    bool failed() const { return code_.has_value(); }

    /// Throws if an error was reported, or if `status`, which Halide returned, is not 0.
    void check(int status, std::string_view op) const;

    Program* program = nullptr;  ///< A GPU pipeline's kernels, once it has asked for them.
    bool compile_only = false;   ///< Nothing is then allocated or launched.

private:
    Driver& driver_;
    std::mutex mutex_;
    std::optional<ErrorCode> code_;
    char message_[512] = {};
};

/// At its first call, a host pipeline asks Halide's runtime which instructions the CPU has, and that takes a
/// lock. This puts the question under the ProcessLock, so that no fork inherits the other lock held. Call it
/// once.
void guard_cpu_detection();

}  // namespace bromide::detail
