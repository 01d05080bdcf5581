#pragma once

#include <bromide/device.h>

#include <CLI/CLI.hpp>

#include <string>

namespace bromide::app {

/// Adds --device, which stores "auto", "host", "cuda", "opencl", "cuda:N" or "opencl:N" in `name`.
/// Without the option, `name` keeps its value.
CLI::Option* add_device_option(CLI::App& command, std::string& name);

inline constexpr int most_threads = 256;

/// Adds --threads, which sets the host's threads as soon as the arguments are parsed.
void add_threads_option(CLI::App& command);

/// Opens the device for a job on photos in files. There "auto" is the host, and loads no driver: starting a
/// GPU takes longer than the host needs for the whole job, and the copy to it about as long as the host's
/// pass.
Device open_for_files(const std::string& name);

}  // namespace bromide::app
