#include "clips/containers.h"

#include <bromide/clips.h>

#include <array>

#include "byte_source.h"
#include "text.h"

namespace bromide {
namespace io {
namespace {

constexpr std::string_view mp4_audio = " aac mp3 ac3 eac3 alac opus ";

constexpr std::array containers{
    Container{".mp4", "mp4", "mov", " h264 hevc ", mp4_audio, "aac"},
    Container{".m4v", "mp4", "mov", " h264 hevc ", mp4_audio, "aac"},
    Container{".mov", "mov", "mov", " h264 hevc prores ",
              " aac mp3 ac3 eac3 alac pcm_s16le pcm_s16be pcm_s24le pcm_s24be pcm_s32le pcm_f32le ", "aac"},
    Container{".mkv", "matroska", "matroska", " h264 hevc vp8 vp9 prores ffv1 ",
              " aac mp3 mp2 ac3 eac3 alac opus vorbis flac dts truehd pcm_s16le pcm_s16be pcm_s24le "
              "pcm_s24be pcm_s32le pcm_f32le ",
              "flac"},
    Container{".webm", "webm", "matroska", " vp9 vp8 ", " opus vorbis ", "libopus"},
};

std::string extension_of(const std::filesystem::path& path) {
    return in_lower_case(path.extension().string());
}

const Container* find_container(const std::filesystem::path& path) {
    const auto found = std::find_if(containers.begin(), containers.end(), [&](const Container& container) {
        return container.extension == extension_of(path);
    });
    return found != containers.end() ? &*found : nullptr;
}

/// Some of these have no signature in their first bytes.
bool is_named_as_clip(const std::filesystem::path& path) {
    constexpr std::array only_read{".avi", ".ts",  ".mts", ".m2ts", ".mpg", ".mpeg", ".vob", ".flv",
                                   ".ogv", ".wmv", ".mxf", ".y4m",  ".nut", ".ivf",  ".dv",  ".3gp"};
    return find_container(path) != nullptr ||
           std::count(only_read.begin(), only_read.end(), extension_of(path)) > 0;
}

}  // namespace

bool begins_like_clip(std::string_view start) {
    constexpr std::array signatures{"????ftyp", "????moov", "\x1a\x45\xdf\xa3", "RIFF????AVI ", "YUV4MPEG2"};
    const bool is_canon_raw = starts_with_pattern(start, "????ftypcrx ");
    return !is_canon_raw && std::any_of(signatures.begin(), signatures.end(), [&](const char* signature) {
        return starts_with_pattern(start, signature);
    });
}

const Container& container_to_write(const std::filesystem::path& path) {
    if (const Container* container = find_container(path)) {
        return *container;
    }
    throw Error(ErrorCode::file_format, "a clip's name must end in " + listed(clip_extensions(), "or"));
}

}  // namespace io

bool is_clip(const std::filesystem::path& path) {
    std::error_code reported_on_reading;
    if (!std::filesystem::is_regular_file(path, reported_on_reading)) {
        return false;
    }
    try {
        io::FileSource source(path);
        const Bytes start = io::as_bytes(source.peek(16));
        return !format_of(start.data(), start.size()) &&
               (io::begins_like_clip(io::as_text(start)) || io::is_named_as_clip(path));
    } catch (const FileError&) {
        return io::is_named_as_clip(path);
    }
}

bool can_write_clip(const std::filesystem::path& path) {
    return io::find_container(path) != nullptr;
}

std::vector<std::string> clip_extensions() {
    std::vector<std::string> extensions(io::containers.size());
    std::transform(io::containers.begin(), io::containers.end(), extensions.begin(),
                   [](const io::Container& container) { return container.extension; });
    return extensions;
}

}  // namespace bromide
