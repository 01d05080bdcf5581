#include "clips/probe.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <sstream>

#include "byte_source.h"
#include "clips/ffmpeg.h"
#include "text.h"

namespace bromide::io {
namespace {

/// Each line is `name=value`, and a text is in quotes.
Facts ask_ffprobe(const std::filesystem::path& path) {
    Arguments arguments{
        "-of", "flat", "-show_format", "-show_streams", "-show_pixel_formats", "-show_library_versions"};
    append(arguments, input_arguments(path));
    const std::unique_ptr<ChildProcess> process = start_ffmpeg("ffprobe", arguments);
    std::string answer;
    std::array<char, 1 << 14> piece{};
    while (const std::size_t size = process->read(piece.data(), piece.size())) {
        answer.append(piece.data(), size);
    }
    if (const ChildProcess::Ending ending = process->wait(); !ending.failure.empty()) {
        const std::string cause = cause_of(ending);
        throw Error(ErrorCode::file_format, cause.find("whitelist") != std::string::npos
                                                ? "it is not a kind of clip that Bromide reads"
                                            : ending.was_killed
                                                ? "FFmpeg could not open it: " + cause
                                                : "the clip is truncated, damaged or foreign: " + cause);
    }
    Facts facts;
    std::istringstream lines(answer);
    for (std::string name, value; std::getline(lines, name, '=') && std::getline(lines, value);) {
        value.erase(value.find_last_not_of("\"\r") + 1);
        facts.values[name] = value.substr(starts_with(value, "\"") ? 1 : 0);
    }
    return facts;
}

/// FFmpeg reads what there is of one, and says nothing. Its header gives its size, unless it was piped.
void refuse_a_short_avi(ByteSource& source) {
    const std::string start(source.peek(12));
    if (starts_with_pattern(start, "RIFF????AVI ")) {
        uint32_t size = 0;
        std::memcpy(&size, &start[4], sizeof size);
        source.allow_random_access();
        if (size != UINT32_MAX && size > source.size()) {
            source.refuse_as_incomplete();
        }
    }
}

Facts named(const std::vector<Facts>& list, const std::string& name) {
    const auto found = std::find_if(list.begin(), list.end(),
                                    [&](const Facts& facts) { return facts.text("name") == name; });
    return found != list.end() ? *found : Facts();
}

}  // namespace

std::string Facts::text(const std::string& name) const {
    const auto found = values.find(name);
    const std::string value = found != values.end() ? found->second : "";
    return value == "N/A" || value == "unknown" || value == "unspecified" || value == "reserved" ? "" : value;
}

double Facts::number(const std::string& name) const {
    const std::string digits = text(name);
    const char* const end = digits.data() + digits.size();
    double value = 0, divisor = 1;
    if (const char* rest = std::from_chars(digits.data(), end, value).ptr; rest != end && *rest == '/') {
        std::from_chars(rest + 1, end, divisor);
    }
    return divisor != 0 ? value / divisor : 0;
}

Facts Facts::under(const std::string& prefix) const {
    Facts part;
    for (auto at = values.lower_bound(prefix); at != values.end() && starts_with(at->first, prefix); ++at) {
        part.values[at->first.substr(prefix.size())] = at->second;
    }
    return part;
}

std::vector<Facts> Facts::list(const std::string& prefix) const {
    std::vector<Facts> items;
    for (Facts item = under(prefix + "0."); !item.values.empty();
         item = under(prefix + std::to_string(items.size()) + ".")) {
        items.push_back(std::move(item));
    }
    return items;
}

int64_t ClipFacts::expected_frames() const {
    const double stated = video.number("nb_frames");
    const double seconds =
        video.number("duration") > 0 ? video.number("duration") : container.number("duration");
    return std::llround(
        std::clamp(stated > 0 ? stated : seconds * video.number("avg_frame_rate"), 0.0, 1e15));
}

std::array<int32_t, 9> ClipFacts::display_matrix() const {
    for (const Facts& data : video.list("side_data_list.side_data.")) {
        // It comes as three rows of text, each with a label and three numbers.
        std::istringstream text(data.text("displaymatrix"));
        std::array<int32_t, 9> matrix{};
        std::string label;
        for (int row = 0; row < 9; row += 3) {
            text >> label >> matrix[row] >> matrix[row + 1] >> matrix[row + 2];
        }
        if (text) {
            return matrix;
        }
    }
    return unit_matrix;
}

Orientation ClipFacts::orientation() const {
    const std::array<int32_t, 9> matrix = display_matrix();
    const double x_to_x = matrix[0], x_to_y = matrix[1], y_to_x = matrix[3], y_to_y = matrix[4];
    using O = Orientation;
    if (std::abs(x_to_x) >= std::abs(x_to_y)) {
        return x_to_x >= 0 ? (y_to_y >= 0 ? O::upright : O::mirror_top_bottom)
                           : (y_to_y >= 0 ? O::mirror_left_right : O::rotate_180);
    }
    return x_to_y > 0 ? (y_to_x > 0 ? O::transpose : O::rotate_clockwise)
                      : (y_to_x > 0 ? O::rotate_anticlockwise : O::transverse);
}

int ClipFacts::bits() const {
    return static_cast<int>(pixel_format.number("components.component.0.bit_depth"));
}

bool ClipFacts::has_alpha() const {
    return pixel_format.number("flags.alpha") != 0 && pixel_format.number("flags.palette") == 0;
}

bool ClipFacts::has_webm_alpha() const {
    return starts_with(video.text("codec_name"), "vp") &&
           video.number("tags.alpha_mode") + video.number("tags.ALPHA_MODE") > 0;
}

bool ClipFacts::is_mpeg_stream() const {
    return starts_with(container.text("format_name"), "mpeg");
}

bool is_sound(const Facts& stream) {
    return stream.text("codec_type") == "audio" && !stream.text("codec_name").empty() &&
           stream.number("channels") > 0;
}

Arguments ClipFacts::timing_arguments() const {
    return is_mpeg_stream() ? Arguments() : Arguments{"-copyts"};
}

Arguments ClipFacts::common_clock_arguments(int input) const {
    if (!is_mpeg_stream()) {
        return {};
    }
    Arguments arguments;
    for (const Facts& stream : streams) {
        if (is_sound(stream) || stream.text("index") == video.text("index")) {
            append(arguments, {"-map", std::to_string(input) + ":" + stream.text("index")});
        }
    }
    append(arguments, {"-c", "copy", "-copyinkf", "-f", "null", "-"});
    return arguments;
}

Arguments ClipFacts::frame_arguments() const {
    return {ffmpeg_version >= 6 ? "-fps_mode" : "-vsync", "passthrough", "-enc_time_base:v",
            video.text("time_base")};
}

ClipFacts probe(const std::filesystem::path& path) {
    // These errors then have the same words and codes as a picture's.
    FileSource source(path);
    refuse_if_empty(source);
    refuse_a_short_avi(source);

    const Facts all = ask_ffprobe(path);
    ClipFacts clip{all.under("format."), all.list("streams.stream."), {}, {}};
    const auto video = std::find_if(clip.streams.begin(), clip.streams.end(), [](const Facts& stream) {
        return stream.text("codec_type") == "video" && stream.number("disposition.attached_pic") == 0;
    });
    if (video == clip.streams.end()) {
        throw Error(ErrorCode::file_format, "it has no video");
    }
    clip.video = *video;
    clip.pixel_format = named(all.list("pixel_formats.pixel_format."),
                              clip.has_webm_alpha() ? "yuva420p" : video->text("pix_fmt"));
    if (clip.bits() == 0 || video->number("width") < 1 || video->number("height") < 1) {
        throw Error(ErrorCode::file_format,
                    "the clip is truncated or damaged, or FFmpeg has no decoder for its video (" +
                        plain_ascii(video->text("codec_name")) + ")");
    }
    // A release's own name may be anything, but its libavformat is always 54 ahead of its number.
    const Facts library = named(all.list("library_versions.library_version."), "libavformat");
    clip.ffmpeg_version = static_cast<int>(library.number("major")) - 54;
    return clip;
}

}  // namespace bromide::io
