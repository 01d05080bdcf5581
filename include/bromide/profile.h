#pragma once

#include <bromide/device.h>

#include <string>
#include <string_view>
#include <vector>

// A profile is a set of GPU schedules that were measured on one kind of device. docs/retargeting.md says how
// to make one.

namespace bromide {

/// Why a device has its profile, from the strongest reason to the weakest.
enum class ProfileReason {
    named,         ///< By use_profile, or by the environment variable BROMIDE_PROFILE.
    device,        ///< The profile lists the device's name.
    architecture,  ///< It lists the device's architecture.
    vendor,        ///< It lists the device's vendor.
    limits,        ///< "compact": none matches, and the device allows less than the defaults need.
    none,          ///< "default"
};

struct ProfileChoice {
    std::string name;
    ProfileReason reason = ProfileReason::none;
};

/// The profile that ops on this device use. The device need not be open.
ProfileChoice profile_of(const DeviceInfo& device);

/// The profiles of a backend in this build, "default" among them.
std::vector<std::string> profile_names(Backend backend);

/// Makes later ops on the device use the named profile, on every thread; "auto" means the closest. Throws if
/// the device's backend has no such profile, or if the device allows less than the profile needs.
void use_profile(const Device& device, std::string_view name);

}  // namespace bromide
