#pragma once

#include <bromide/clips.h>

#include "clips/containers.h"
#include "clips/ffmpeg.h"
#include "clips/probe.h"

namespace bromide::io {

/// How the video is to be encoded.
struct VideoEncoding {
    std::string encoder;
    Arguments arguments;  ///< They choose the encoder, and set its quality and its options.
    bool takes_rgb;       ///< Otherwise RGB frames become YCbCr.
};

/// Throws if an option is out of range, or is not written as "name=value".
VideoEncoding choose_encoding(const ClipFacts& clip, const Container& container, const ClipOptions& options);

}  // namespace bromide::io
