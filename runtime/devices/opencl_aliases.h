#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "devices/programs.h"

// Halide declares each buffer of a kernel `restrict`, which promises that nothing written through one is
// reached through another. An op that works in place breaks that promise, so it runs a copy of the kernel
// without it.

namespace bromide::detail::opencl {

/// The buffers that one kernel takes.
class KernelBuffers {
public:
    KernelBuffers(std::string_view source, std::string_view kernel);

    /// The names of those that, in this launch, share a cl_mem of which one of them writes. Usually none.
    std::vector<std::string_view> aliased_in(const Launch& launch) const;

private:
    struct Parameter {
        int position;
        std::string_view name;
        bool is_written;
    };

    std::vector<Parameter> parameters_;
};

std::string without_restrict(std::string source, const std::vector<std::string_view>& names);

}  // namespace bromide::detail::opencl
