#pragma once

#include "transfer/source_files.h"

namespace bromide::app {

/// Gives each source its look, as --sequence says, and writes it. Returns false if any failed; each of those
/// has been reported. Throws for what would fail them all.
bool transfer_files(std::vector<SourceFile> files, TransferOptions options);

}  // namespace bromide::app
