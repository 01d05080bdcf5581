// Ends with work queued, and with Images that are freed after the driver has shut down.

#include <bromide/bromide.h>

#include "embedding/chosen_device.h"

using namespace bromide;

namespace {

// Made before the driver is loaded, so destroyed after its exit handlers.
Image<float> on_device, on_host;

struct LateUser {
    ~LateUser() {
        if (!on_host.empty() && add(on_host, on_host)(999, 999) != 4) {  // NOLINT(bugprone-exception-escape)
            std::abort();
        }
    }
} late_user;

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
    const Device device = test::open_or_skip();
    device.set_cache_limit(0);
    on_host = Image<float>(1000, 1000);
    fill(on_host, 2);
    on_device = on_host.to(device);
    for (int i = 0; i < 20; ++i) {
        add(on_device, on_device, on_device);
    }
    return 0;
}
