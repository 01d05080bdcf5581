#pragma once

#include "clips/encoders.h"
#include "clips/frame_layout.h"

namespace bromide::io {

/// FFmpeg's arguments for writing a clip: its frames come as NUT on stdin, and all else from the original
/// file. It warns of what the container cannot take.
Arguments encoder_command(const std::filesystem::path& original, const ClipFacts& clip,
                          const FrameLayout& layout, const Container& container,
                          const VideoEncoding& encoding, const std::filesystem::path& output,
                          Warnings& warnings);

}  // namespace bromide::io
