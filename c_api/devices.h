#pragma once

#include <bromide/bromide_c.h>
#include <bromide/device.h>

/// A handle that needs its device after the call keeps a copy of this.
struct bromide_device {
    bromide::Device device;
    bromide::AdoptedDevice adoption{};  ///< Keeps `device` valid if it is on a caller's stream or queue.
};

namespace bromide::c_api {

inline bromide_device or_host(const bromide_device* device) {
    return device == nullptr ? bromide_device() : *device;
}

inline Device device_of(const bromide_device* device) {
    return device == nullptr ? Device() : device->device;
}

}  // namespace bromide::c_api
