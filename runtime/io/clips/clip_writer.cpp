#include <utility>

#include "atomic_file.h"
#include "clips/encoder_command.h"
#include "clips/reader_state.h"
#include "clips/rotation.h"
#include "file_errors.h"

namespace bromide {

struct ClipWriter::State {
    State(std::shared_ptr<ClipReader::State> source, const std::filesystem::path& name,
          const ClipOptions& options)
        : reader(std::move(source)),
          path(name),
          container(io::container_to_write(name)),
          encoding(io::choose_encoding(reader->facts, container, options)),
          file(name),
          encoder(io::start_ffmpeg(
              "ffmpeg", io::encoder_command(reader->path, reader->facts, reader->layout, container, encoding,
                                            file.name_for_child(), warnings))) {}

    /// Waits for the encoder, and throws unless all went well. FFmpeg 5 counts a full disk as a success.
    void finish(bool took_all_frames) {
        const io::ChildProcess::Ending ending = std::exchange(encoder, nullptr)->wait();
        for (const int error_number : {ENOSPC, io::over_quota, EFBIG, EIO}) {
            if (ending.messages.find(std::generic_category().message(error_number)) != std::string::npos) {
                throw io::access_error("write", error_number);
            }
        }
        if (!took_all_frames || !ending.failure.empty() ||
            ending.messages.find("Error writing") != std::string::npos) {
            throw Error(ErrorCode::file_format, "FFmpeg could not encode it with " +
                                                    plain_text(encoding.encoder) + ": " +
                                                    io::cause_of(ending));
        }
    }

    /// FFmpeg takes the nearest pixels that the encoder has, and says nothing.
    void warn_of_lost_samples() {
        const io::ClipFacts& clip = reader->facts;
        if (clip.bits() <= 8 && !clip.has_alpha()) {
            return;
        }
        const io::ClipFacts written = io::probe(file.name_for_child());
        if (written.bits() < clip.bits()) {
            warnings.push_back(encoding.encoder + " reduced its " + std::to_string(clip.bits()) +
                               " bits to " + std::to_string(written.bits()));
        }
        if (clip.has_alpha() && !written.has_alpha()) {
            warnings.push_back(encoding.encoder + " cannot hold alpha, so it was dropped");
        }
    }

    std::shared_ptr<ClipReader::State> reader;
    std::filesystem::path path;
    const io::Container& container;
    io::VideoEncoding encoding;
    Warnings warnings;
    io::AtomicFile file;
    std::unique_ptr<io::ChildProcess> encoder;  ///< Null once it has ended.
    int64_t frames_written = 0;
};

ClipWriter::ClipWriter(const ClipReader& reader, const std::filesystem::path& path,
                       const ClipOptions& options)
    : state_(io::naming_file(path, [&] { return std::make_shared<State>(reader.state_, path, options); })) {}

void ClipWriter::write(ConstPixelView pixels) {
    State& state = *state_;
    ClipReader::State& reader = *state.reader;
    io::naming_file(state.path, [&] {
        if (!state.encoder || state.frames_written + 1 != reader.frames_read ||
            reader.stage != ClipReader::State::Stage::reading) {
            throw Error(ErrorCode::invalid_argument,
                        "each frame must be written once, straight after it is read");
        }
        reader.layout.replace_pixels(pixels, reader.frame);
        const Bytes& wrapping = reader.stream->wrapping();
        if (!state.encoder->write(wrapping.data(), wrapping.size()) ||
            !state.encoder->write(reader.frame.data(), reader.frame.size())) {
            state.finish(false);
        }
        ++state.frames_written;
    });
}

Warnings ClipWriter::commit() {
    State& state = *state_;
    io::naming_file(state.path, [&] {
        if (!state.encoder || state.reader->stage != ClipReader::State::Stage::ended ||
            state.frames_written != state.reader->frames_read) {
            throw Error(ErrorCode::invalid_argument,
                        "a clip is committed once, after all its frames have been written");
        }
        state.finish(true);
        const io::ClipFacts& clip = state.reader->facts;
        if (state.container.is_quicktime() && clip.display_matrix() != io::ClipFacts::unit_matrix) {
            io::copy_display_matrix(clip, state.file);
        }
        state.warn_of_lost_samples();
        state.file.commit();
    });
    io::name_file_in(state.warnings, state.path);
    return state.warnings;
}

}  // namespace bromide
