#pragma once

#include "transfer/options.h"

namespace bromide::app {

/// One source, and where its result goes.
struct Frame {
    std::string source;
    std::string output;  ///< Empty if there is nothing to write, or it is there already and to be skipped.
};

/// Whether the output is a folder, and not one file.
bool is_batch(const TransferOptions& options);

/// The sources in natural order, with folders opened. Throws if any file that the command would write is an
/// input, or would be written twice.
std::vector<Frame> list_frames(const TransferOptions& options);

}  // namespace bromide::app
