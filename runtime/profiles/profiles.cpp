#include "profiles/profiles.h"

#include <algorithm>

#include "checks.h"
#include "lifetime.h"

namespace bromide::detail {

namespace {

constexpr Needs compact_needs{64, 16384};
constexpr std::string_view compact = "compact";

/// Drivers pad their names with spaces, which nobody would see or type.
std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

bool lists(const std::vector<std::string_view>& texts, std::string_view text) {
    return !text.empty() && std::any_of(texts.begin(), texts.end(), [&](std::string_view listed) {
        return trimmed(listed) == trimmed(text);
    });
}

ProfileReason reason_for(const Profile& profile, const DeviceInfo& device) {
    if (profile.backend != device.backend) {
        return ProfileReason::none;
    }
    // Even a device that is too small for this one may launch some of it.
    if (profile.name == compact) {
        return default_needs.met_by(device) ? ProfileReason::none : ProfileReason::limits;
    }
    return !profile.needs.met_by(device)                       ? ProfileReason::none
           : lists(profile.devices, device.name)               ? ProfileReason::device
           : lists(profile.architectures, device.architecture) ? ProfileReason::architecture
           : lists(profile.vendors, device.vendor)             ? ProfileReason::vendor
                                                               : ProfileReason::none;
}

/// The profiles that match, closest first. At equal distance a user's precedes a shipped one.
Preference closest(const std::vector<Profile>& profiles, const DeviceInfo& device) {
    std::vector<const Profile*> order;
    for (const Profile& profile : profiles) {
        if (reason_for(profile, device) != ProfileReason::none) {
            order.push_back(&profile);
        }
    }
    std::stable_sort(order.begin(), order.end(), [&](const Profile* a, const Profile* b) {
        return std::pair(reason_for(*a, device), a->is_shipped) <
               std::pair(reason_for(*b, device), b->is_shipped);
    });
    if (order.empty()) {
        return {{"default", ProfileReason::none}, {}};
    }
    return {{std::string(order[0]->name), reason_for(*order[0], device)}, order};
}

const Profile& named(const std::vector<Profile>& profiles, const DeviceInfo& device, std::string_view name,
                     std::string_view asker) {
    std::string choices = "auto, default";
    for (const Profile& profile : profiles) {
        if (profile.backend != device.backend) {
            continue;
        }
        if (profile.name != name) {
            choices.append(", ").append(profile.name);
            continue;
        }
        if (!profile.needs.met_by(device)) {
            fail(ErrorCode::invalid_argument, asker, name, " needs work groups of ",
                 profile.needs.work_group_size, " threads and ", profile.needs.shared_memory_bytes,
                 " bytes of shared memory, and ", device.id(), " allows ", device.max_work_group_size,
                 " and ", device.shared_memory_bytes);
        }
        return profile;
    }
    fail(ErrorCode::invalid_argument, asker, "this build has no ", to_string(device.backend), " profile \"",
         name, "\"; the choices are ", choices);
}

}  // namespace

bool Needs::met_by(const DeviceInfo& device) const {
    return static_cast<std::size_t>(device.max_work_group_size) >= work_group_size &&
           device.shared_memory_bytes >= shared_memory_bytes;
}

const std::vector<Profile>& compiled_profiles() {
    // clang-format off
    return made_once([] {
        return &make_lasting<std::vector<Profile>>(std::vector<Profile>{
#include "profile_rows.inc"
            {compact, true, Backend::opencl, {}, {}, {}, compact_needs, {
#include "compact_rows.inc"
            }}});
    });
    // clang-format on
}

Preference prefer(const std::vector<Profile>& profiles, const DeviceInfo& device, std::string_view wanted,
                  std::string_view asker) {
    if (wanted == "auto") {
        return closest(profiles, device);
    }
    Preference preference{{std::string(wanted), ProfileReason::named}, {}};
    if (wanted != "default") {
        preference.order.push_back(&named(profiles, device, wanted, asker));
    }
    for (const Profile& profile : profiles) {
        if (reason_for(profile, device) == ProfileReason::limits) {
            preference.order.push_back(&profile);
        }
    }
    return preference;
}

}  // namespace bromide::detail

std::vector<std::string> bromide::profile_names(Backend backend) {
    std::vector<std::string> names{"default"};
    for (const detail::Profile& profile : detail::compiled_profiles()) {
        if (profile.backend == backend) {
            names.emplace_back(profile.name);
        }
    }
    return names;
}
