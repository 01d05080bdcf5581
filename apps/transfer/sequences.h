#pragma once

#include "transfer/frames.h"

namespace bromide::app {

/// Gives each frame its look, as --sequence says, and writes it. Returns false if any failed; each of those
/// has been reported. Throws for what would fail them all.
bool transfer_frames(std::vector<Frame> frames, TransferOptions options);

}  // namespace bromide::app
