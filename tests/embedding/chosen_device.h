#pragma once

#include <bromide/device.h>

#include <cstdlib>
#include <iostream>
#include <string>

namespace bromide::test {

inline std::string device_name() {
    const char* name = std::getenv("BROMIDE_TEST_DEVICE");
    return name != nullptr ? name : "host";
}

/// Ends the program as skipped if there is no such device.
inline Device open_or_skip(const std::string& name = device_name()) {
    try {
        return Device::open(name);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::unavailable) {
            throw;
        }
        std::cout << "skipped: " << error.what() << '\n';
        std::exit(77);
    }
}

}  // namespace bromide::test
