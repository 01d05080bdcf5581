#include <bromide/copy.h>

#include "checks.h"
#include "devices/driver.h"

namespace bromide::detail {

void copy(const RawView& from, const RawView& to) {
    require_shape("copy", "the target", to, from.width, from.height, from.channels);
    if (from.empty() || same_pixels(from, to)) {
        return;
    }
    require_apart("copy", from, to);

    const bool from_host = from.device.backend() == Backend::host;
    if (from_host || from.device == to.device || to.device.backend() == Backend::host) {
        Driver::of(from_host ? to.device : from.device).copy(from, to);
        return;
    }
    const Storage staging(from.width, from.height, from.channels, from.element_size, Device());
    Driver::of(from.device).copy(from, staging.view());
    Driver::of(to.device).copy(staging.view(), to);
}

}  // namespace bromide::detail
