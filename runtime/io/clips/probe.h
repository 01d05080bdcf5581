#pragma once

#include <bromide/photo.h>

#include <array>
#include <filesystem>
#include <map>

namespace bromide::io {

/// A part of ffprobe's answer, by its own names, such as "codec_name" or "tags.language".
class Facts {
public:
    /// Empty if it is absent or unknown.
    std::string text(const std::string& name) const;

    /// Takes a fraction too. It is 0 if absent or unknown.
    double number(const std::string& name) const;

    /// The facts whose names start with `prefix`, by the rest of their names.
    Facts under(const std::string& prefix) const;

    /// Those under `prefix` and "0.", then `prefix` and "1.", and so on.
    std::vector<Facts> list(const std::string& prefix) const;

    std::map<std::string, std::string> values;
};

struct ClipFacts {
    Facts container;
    std::vector<Facts> streams;
    Facts video;             ///< The first stream of moving pictures.
    Facts pixel_format;      ///< That stream's.
    int ffmpeg_version = 0;  ///< The major number of FFmpeg's release.

    int64_t expected_frames() const;

    /// As an MP4 has it, in fixed point.
    static constexpr std::array<int32_t, 9> unit_matrix{1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30};
    std::array<int32_t, 9> display_matrix() const;
    Orientation orientation() const;

    int bits() const;
    bool has_alpha() const;

    /// These keep every time stamp as it is. Only a broadcast stream, whose clock starts anywhere, is moved
    /// to start at 0. They go before the input.
    std::vector<std::string> timing_arguments() const;

    /// And these, before the output, make FFmpeg neither drop, repeat nor move a frame.
    std::vector<std::string> frame_arguments() const;
};

/// Throws if the file is no clip that FFmpeg can read.
ClipFacts probe(const std::filesystem::path& path);

}  // namespace bromide::io
