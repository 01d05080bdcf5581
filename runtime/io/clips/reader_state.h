#pragma once

#include <bromide/clips.h>

#include "clips/frame_layout.h"
#include "clips/nut_reader.h"

namespace bromide {

/// A ClipWriter shares it, and sends the reader's current frame on to the encoder.
struct ClipReader::State {
    std::filesystem::path path;
    io::ClipFacts facts;
    io::FrameLayout layout;
    Metadata metadata;
    Warnings warnings;

    std::unique_ptr<io::ChildProcess> decoder{};
    std::unique_ptr<io::NutReader> stream{};
    Bytes frame{};
    int64_t frames_read = 0;

    enum class Stage { reading, ended, failed };
    Stage stage = Stage::reading;

    void start();
    void finish();
};

}  // namespace bromide
