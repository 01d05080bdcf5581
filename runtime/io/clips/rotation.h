#pragma once

#include "atomic_file.h"
#include "clips/probe.h"

// How a clip comes to be shown the right way up: by a matrix in an MP4 or a MOV, and elsewhere by turning its
// frames.

namespace bromide::io {

/// FFmpeg's filter that turns frames upright.
const char* upright_filter(Orientation orientation);

/// Gives the clip's matrix to the first track of a finished MP4 or MOV whose index is at its start. FFmpeg 5
/// cannot be told to write one while it encodes.
void copy_display_matrix(const ClipFacts& clip, AtomicFile& file);

}  // namespace bromide::io
