#include "devices/driver_owner.h"

#include <atomic>

#include "checks.h"
#include "devices/driver.h"
#include "system/fork.h"

namespace bromide::detail {

namespace {

struct Owner {
    std::atomic<std::uint64_t> generation{0};
    std::atomic<std::int64_t> loadings{0};  ///< Those that have succeeded, and those under way.
};

Owner cuda_owner, opencl_owner;

Owner& owner_of(Backend backend) {
    return backend == Backend::cuda ? cuda_owner : opencl_owner;
}

}  // namespace

bool is_inherited(Backend backend) {
    const Owner& owner = owner_of(backend);
    return owner.loadings > 0 && owner.generation != fork_generation();
}

void require_not_inherited(std::string_view op, Backend backend) {
    if (is_inherited(backend)) {
        fail(ErrorCode::unavailable, op, "the ", to_string(backend),
             " driver was loaded before this process was forked, and cannot be used after a fork. Use the "
             "host, or "
             "fork before any GPU is listed or opened");
    }
}

const std::vector<DeviceInfo>& list_devices(Backend backend) {
    require_not_inherited("starting the driver", backend);
    // The driver counts as loaded from here on, because another thread may fork while it loads.
    Owner& owner = owner_of(backend);
    owner.generation = fork_generation();
    ++owner.loadings;
    try {
        return backend == Backend::cuda ? list_cuda_devices() : list_opencl_devices();
    } catch (...) {
        --owner.loadings;
        throw;
    }
}

}  // namespace bromide::detail
