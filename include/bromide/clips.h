#pragma once

#include <bromide/pages.h>

// Video clips, through FFmpeg's programs `ffmpeg` and `ffprobe`, which are looked for on the PATH. Without
// them, opening a clip is an `unavailable` Error. Part of bromide::io.

namespace bromide {

/// Whether the file is to be read as a clip: it is a regular file and no picture, and either its first bytes
/// or its extension are a clip's.
bool is_clip(const std::filesystem::path& path);

/// Whether the extension is that of a clip which can be written, in any letter case.
bool can_write_clip(const std::filesystem::path& path);

/// In lower case and with their dots: those that can be written.
std::vector<std::string> clip_extensions();

/// Decodes a clip's first video stream, a frame at a time.
class ClipReader {
public:
    /// Decoding starts with the first call of `next`.
    explicit ClipReader(const std::filesystem::path& path, const LoadOptions& options = {});

    /// Another reader of the same clip, at its start.
    ClipReader from_start() const;

    /// What the file says, or else a guess from its duration. It is 0 if there is neither.
    int64_t expected_frames() const;

    Orientation orientation() const;

    /// Gives the frames in turn, and then nothing. They are grey or RGB in 8 or 16 bits, the way up that they
    /// are stored. Throws at the end of a clip that is truncated.
    /// Handing back the frame before, as `used`, spares the time that fresh memory takes.
    std::optional<Page> next(std::optional<Page> used = {});

    /// About the clip so far. Damage that FFmpeg concealed is known only after the last frame.
    const Warnings& warnings() const;

private:
    friend class ClipWriter;
    struct State;

    explicit ClipReader(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

struct ClipOptions {
    /// FFmpeg's name for it, such as "libx265". By default the clip keeps its codec if the container is meant
    /// for that, and otherwise gets H.264, or VP9 in a .webm.
    std::string encoder{};

    /// 1 to 100. The default is 85, which is CRF 20 for H.264 and HEVC.
    std::optional<int> quality{};

    /// For the encoder, each as "name=value", such as "preset=fast". They win over Bromide's own.
    std::vector<std::string> encoder_options{};
};

/// Writes a clip that is a reader's but for its pixels: it has the same timing, rotation, sound and colour
/// tags. The file appears on `commit`, and not at all without it.
class ClipWriter {
public:
    /// The reader has given at most its first frame. The extension gives the container.
    ClipWriter(const ClipReader& reader, const std::filesystem::path& path, const ClipOptions& options = {});

    /// Writes these pixels in place of the frame that the reader gave last. Call it once for each frame. They
    /// have that frame's size, and may have any layout and device.
    void write(ConstPixelView pixels);

    /// Call it once the reader has given all its frames. Reports what could not be kept.
    Warnings commit();

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace bromide
