#pragma once

#include <bromide/io.h>

#include <string>

namespace bromide::app {

struct TransferJob {
    std::string source;
    std::string reference;
    std::string output;
    std::string device = "auto";
    LoadOptions loading;
    SaveOptions saving;
};

/// Reads the two photos, matches one to the other and writes it.
Warnings run(const TransferJob& job);

}  // namespace bromide::app
