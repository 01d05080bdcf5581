#include <bromide/profile.h>

#include <cstdio>

#include "commands.h"

namespace bromide::app {

namespace {

const char* words_for(ProfileReason reason) {
    switch (reason) {
        case ProfileReason::named:
            return "named by BROMIDE_PROFILE";
        case ProfileReason::device:
            return "it matches the device";
        case ProfileReason::architecture:
            return "it matches the architecture";
        case ProfileReason::vendor:
            return "it matches the vendor";
        case ProfileReason::limits:
            return "the device allows less than the defaults need";
        case ProfileReason::none:
            break;
    }
    return "no other matches";
}

/// What a profile is matched against, and the outcome.
void print_profile(const DeviceInfo& info) {
    const ProfileChoice choice = profile_of(info);
    std::string choices;
    for (const std::string& name : profile_names(info.backend)) {
        choices += (choices.empty() ? "" : ", ") + name;
    }
    std::printf("%-9s vendor %s, architecture %s, work groups of %d threads and %zu bytes%s\n", "",
                info.vendor.c_str(), info.architecture.empty() ? "unknown" : info.architecture.c_str(),
                info.max_work_group_size, info.shared_memory_bytes, info.has_doubles ? "" : ", no doubles");
    std::printf("%-9s profile %s (%s), out of: %s\n", "", choice.name.c_str(), words_for(choice.reason),
                choices.c_str());
}

void list_devices() {
    for (const BackendSurvey& survey : survey_backends()) {
        if (survey.devices.empty()) {
            std::printf("%-9s absent: %s\n", to_string(survey.backend), survey.why_absent.c_str());
        }
        for (const DeviceInfo& info : survey.devices) {
            const bool is_host = info.backend == Backend::host;
            std::printf("%-9s %s, %d %s, %.1f GiB%s\n", info.id().c_str(), info.name.c_str(),
                        info.compute_units, is_host ? "threads" : "compute units",
                        static_cast<double>(info.memory_bytes) / (1 << 30),
                        is_host || info.is_gpu ? "" : " (not a GPU, so auto never takes it)");
            if (!is_host) {
                print_profile(info);
            }
        }
    }
}

}  // namespace

void add_devices_command(CLI::App& app) {
    app.add_subcommand("devices", "List the devices found, their profiles, and why a backend is absent")
        ->callback(list_devices);
}

}  // namespace bromide::app
