#pragma once

#include <filesystem>
#include <string_view>

namespace bromide::io {

/// FFmpeg's names for the containers that are read. Playlists and patterns are not among them, since those
/// would make FFmpeg open other files.
inline constexpr const char* readable_containers =
    "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,mxf,yuv4mpegpipe,nut,ivf,dv";

/// The first 16 bytes are enough.
bool begins_like_clip(std::string_view start);

/// A container that is written. Its lists hold FFmpeg's names for codecs, each between spaces.
struct Container {
    std::string_view extension;
    const char* muxer;
    std::string_view demuxer;       ///< How ffprobe's name for it starts.
    std::string_view video_codecs;  ///< A clip keeps these. Any other becomes the first.
    std::string_view audio_codecs;  ///< These are copied.
    const char* audio_encoder;      ///< For the others.

    bool is_quicktime() const { return demuxer == "mov"; }
};

/// Throws if the extension is none of the table's.
const Container& container_to_write(const std::filesystem::path& path);

}  // namespace bromide::io
