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

    /// WebM keeps alpha as a second picture, which only libvpx decodes.
    bool has_webm_alpha() const;

    /// Its clock starts anywhere and may jump, and it does not say how long it is.
    bool is_mpeg_stream() const;

    /// These keep every time stamp as it is, but for an MPEG stream, which FFmpeg moves to start at 0 and
    /// mends where it jumps. They go before the inputs.
    std::vector<std::string> timing_arguments() const;

    /// FFmpeg does that by the streams that are in use. These add a last output, which uses the video and the
    /// sound of that input and writes nothing, so that the decoder and the encoder keep the same time.
    std::vector<std::string> common_clock_arguments(int input) const;

    /// And these, before the output, make FFmpeg neither drop, repeat nor move a frame.
    std::vector<std::string> frame_arguments() const;
};

/// An MPEG stream may list sound that never comes.
bool is_sound(const Facts& stream);

/// Throws if the file is no clip that FFmpeg can read.
ClipFacts probe(const std::filesystem::path& path);

}  // namespace bromide::io
