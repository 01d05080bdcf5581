#pragma once

#include <CLI/CLI.hpp>

#include "transfer/options.h"

namespace bromide::app {

/// Throws wrong usage, with that message.
void refuse_if(bool wrong, const std::string& why);

/// Throws wrong usage if the parsed flags cannot go together. Then it opens the folders of references, and
/// sets the options that follow from others.
void check_and_complete(const CLI::App& command, TransferOptions& options);

}  // namespace bromide::app
