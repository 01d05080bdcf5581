#pragma once

#include <bromide/profile.h>

#include <cstddef>
#include <string_view>
#include <vector>

namespace bromide::detail {

/// What a device must allow one work group.
struct Needs {
    std::size_t work_group_size;
    std::size_t shared_memory_bytes;

    bool met_by(const DeviceInfo& device) const;
};

constexpr Needs default_needs{256, 32768};

/// One profile file, as cmake/read_profiles.cmake describes it.
struct Profile {
    std::string_view name;
    bool is_shipped;
    Backend backend;
    std::vector<std::string_view> devices;
    std::vector<std::string_view> architectures;
    std::vector<std::string_view> vendors;
    Needs needs;
    std::vector<std::string_view> forms;  ///< The names of its variants.
};

/// The user's, the shipped ones, and last "compact".
const std::vector<Profile>& compiled_profiles();

/// A device's profile, and where its ops look for their schedules: each takes the first profile that has
/// one for it, else its default.
struct Preference {
    ProfileChoice choice;
    std::vector<const Profile*> order;
};

/// Ranks `profiles` for a device. `wanted` is "auto", "default" or the name of one. Errors start with
/// `asker`.
Preference prefer(const std::vector<Profile>& profiles, const DeviceInfo& device, std::string_view wanted,
                  std::string_view asker);

}  // namespace bromide::detail
