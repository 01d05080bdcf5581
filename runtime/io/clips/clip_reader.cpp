#include "clips/ffmpeg.h"
#include "clips/reader_state.h"
#include "codecs.h"
#include "exif.h"
#include "file_errors.h"

namespace bromide {
namespace {

/// Players show ordinary video much as they show sRGB, so only wide colours and HDR count as another space.
/// The numbers are those of ITU-T H.273.
Metadata metadata_of(const io::ClipFacts& clip, Warnings& warnings) {
    const std::string primaries = clip.video.text("color_primaries"),
                      curve = clip.video.text("color_transfer");
    constexpr uint8_t srgb_primaries = 1, srgb_curve = 13;
    const uint8_t primaries_code = primaries == "bt2020" ? 9 : primaries == "smpte432" ? 12 : srgb_primaries;
    const uint8_t curve_code = curve == "smpte2084" ? 16 : curve == "arib-std-b67" ? 18 : srgb_curve;
    Metadata metadata;
    if (primaries_code != srgb_primaries || curve_code != srgb_curve) {
        metadata.png_colour_chunks.push_back({"cICP", {primaries_code, curve_code, 0, 1}});
    }
    if (curve_code != srgb_curve) {
        warnings.push_back(std::string("it is HDR (") + (curve == "smpte2084" ? "PQ" : "HLG") +
                           "), and its samples are taken as they are stored");
    }
    if (clip.orientation() != Orientation::upright) {
        metadata.exif = io::exif_with_orientation(clip.orientation());
    }
    return metadata;
}

}  // namespace

void ClipReader::State::start() {
    io::Arguments arguments{"-nostdin", "-noautorotate"};
    if (facts.has_webm_alpha()) {
        io::append(arguments, {"-c:v", facts.video.text("codec_name") == "vp8" ? "libvpx" : "libvpx-vp9"});
    }
    for (const io::Arguments& more : {io::thread_arguments(), facts.timing_arguments(),
                                      io::input_arguments(path), facts.frame_arguments()}) {
        io::append(arguments, more);
    }
    // An encoder with threads would hold frames back. NUT's index would grow with the clip.
    io::append(arguments, {"-map", "0:" + facts.video.text("index"), "-map_metadata", "-1", "-map_chapters",
                           "-1", "-c:v", "rawvideo", "-threads", "1", "-pix_fmt", layout.name(), "-f", "nut",
                           "-write_index", "0", "pipe:1"});
    io::append(arguments, facts.common_clock_arguments(0));
    decoder = io::start_ffmpeg("ffmpeg", arguments);
    stream = std::make_unique<io::NutReader>(*decoder);
    frame.resize(layout.frame_bytes());
}

/// FFmpeg reports a clip that breaks off, but counts it as a success.
void ClipReader::State::finish() {
    const io::ChildProcess::Ending ending = decoder->wait();
    const std::string message = io::first_message(ending);
    const int64_t expected = facts.expected_frames();
    // An MXF's length is exact. Other clips may hold frames that are not shown, or have only a guess.
    const bool is_exact = facts.container.text("format_name") == "mxf";
    if (!ending.was_killed && (is_exact || !message.empty()) && !facts.is_mpeg_stream() &&
        frames_read < expected) {
        throw Error(ErrorCode::file_format,
                    "the clip is truncated or damaged: it gave " + std::to_string(frames_read) + " of " +
                        std::to_string(expected) + " frames" + (message.empty() ? "" : " (" + message + ")"));
    }
    if (!ending.failure.empty()) {
        throw Error(ErrorCode::file_format, "FFmpeg could not decode it: " + io::cause_of(ending));
    }
    if (frames_read == 0) {
        throw Error(ErrorCode::file_format, "the clip has no frames");
    }
    if (!message.empty()) {
        warnings.push_back(plain_text(path.u8string()) + ": some frames may be damaged (" + message + ")");
    }
}

ClipReader::ClipReader(const std::filesystem::path& path, const LoadOptions& options) {
    io::naming_file(path, [&] {
        io::ClipFacts facts = io::probe(path);
        io::check_pixel_limit(static_cast<uint64_t>(facts.video.number("width")),
                              static_cast<uint64_t>(facts.video.number("height")), options);
        Warnings warnings;
        const io::FrameLayout layout(facts, warnings);
        Metadata metadata = metadata_of(facts, warnings);
        io::apply_load_options(options, metadata);
        io::name_file_in(warnings, path);
        state_ = std::make_shared<State>(
            State{path, std::move(facts), layout, std::move(metadata), std::move(warnings)});
    });
}

ClipReader ClipReader::from_start() const {
    const State& own = *state_;
    return ClipReader(std::make_shared<State>(State{own.path, own.facts, own.layout, own.metadata, {}}));
}

int64_t ClipReader::expected_frames() const {
    return state_->facts.expected_frames();
}

Orientation ClipReader::orientation() const {
    return state_->metadata.orientation();
}

const Warnings& ClipReader::warnings() const {
    return state_->warnings;
}

std::optional<Page> ClipReader::next(std::optional<Page> used) {
    State& state = *state_;
    using Stage = State::Stage;
    return io::naming_file(state.path, [&]() -> std::optional<Page> {
        if (state.stage == Stage::failed) {
            throw Error(ErrorCode::invalid_argument, "reading it has failed before");
        }
        if (state.stage == Stage::ended) {
            return {};
        }
        state.stage = Stage::failed;  // Until this frame has been read.
        if (!state.decoder) {
            state.start();
        }
        if (!state.stream->next(state.frame)) {
            state.finish();
            state.stage = Stage::ended;
            return {};
        }
        PixelBuffer pixels = used && used->is_in_memory() ? std::move(used->pixels()) : PixelBuffer();
        state.layout.to_pixels(state.frame, pixels);
        Page page(std::move(pixels), state.metadata);
        ++state.frames_read;
        state.stage = Stage::reading;
        return page;
    });
}

}  // namespace bromide
