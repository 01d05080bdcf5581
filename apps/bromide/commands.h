#pragma once

#include <CLI/CLI.hpp>
#include <vector>

#include "variants.h"

namespace bromide::app {

void add_devices_command(CLI::App& app);
void add_verify_command(CLI::App& app);
void add_compare_command(CLI::App& app);
void add_bench_command(CLI::App& app);
void add_tune_command(CLI::App& app, const std::vector<detail::Variant>& candidates);
void add_smooth_command(CLI::App& app);
void add_blur_command(CLI::App& app);

}  // namespace bromide::app
