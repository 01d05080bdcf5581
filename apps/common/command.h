#pragma once

#include <CLI/CLI.hpp>

#include <functional>

namespace bromide::app {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_wrong_usage = 2;

/// The whole of a command's `main`. `define` adds options and callbacks, which then run as the arguments
/// are parsed, so what they refer to must outlive `define`. Returns the exit status, having reported any
/// exception in one line: a CLI::ParseError is wrong usage, and any other is a failure. To fail without a
/// further message, throw CLI::RuntimeError(exit_failed).
int run_command(const char* name, const char* description, int argc, const char* const* argv,
                const std::function<void(CLI::App&)>& define);

}  // namespace bromide::app
