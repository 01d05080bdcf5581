#include <bromide/device.h>

#include <cstdio>

#include "commands.h"

namespace bromide::app {

namespace {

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
        }
    }
}

}  // namespace

void add_devices_command(CLI::App& app) {
    app.add_subcommand("devices", "List the devices found, and why a backend is absent")
        ->callback(list_devices);
}

}  // namespace bromide::app
