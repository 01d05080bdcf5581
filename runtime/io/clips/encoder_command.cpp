#include "clips/encoder_command.h"

#include <set>

#include "clips/rotation.h"
#include "text.h"

namespace bromide::io {
namespace {

bool is_same_kind(const ClipFacts& clip, const Container& container) {
    return starts_with(clip.container.text("format_name"), container.demuxer);
}

/// NUT does not carry these, so they are set on the frames, where FFmpeg's own conversions heed them, and on
/// the encoder.
void add_colour_tags(const ClipFacts& clip, const FrameLayout& layout, const VideoEncoding& encoding,
                     std::string& filters, Arguments& arguments) {
    const auto add = [&](const char* of_filter, const char* of_encoder, const std::string& value) {
        if (!value.empty()) {
            filters += std::string(",setparams=") + of_filter + "=" + value;
            append(arguments, {of_encoder, value});
        }
    };
    const Facts& video = clip.video;
    if (layout.is_ycbcr()) {
        add("range", "-color_range:v", starts_with(layout.name(), "yuvj") ? "pc" : video.text("color_range"));
        add("colorspace", "-colorspace:v", video.text("color_space"));
        if (const std::string place = video.text("chroma_location"); !place.empty()) {
            append(arguments, {"-chroma_sample_location:v", place});
        }
    } else if (!starts_with(layout.name(), "rgb")) {
        add("range", "-color_range:v", video.text("color_range") == "tv" ? "tv" : "pc");
    } else if (!encoding.takes_rgb) {
        filters += ",scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int";
        append(arguments, {"-color_range:v", "tv", "-colorspace:v", "bt709"});
    }
    add("color_primaries", "-color_primaries:v", video.text("color_primaries"));
    // ffprobe has other names than FFmpeg's options for these two.
    const std::string curve = video.text("color_transfer");
    if (curve == "bt470m" || curve == "bt470bg") {
        filters += ",setparams=color_trc=" + curve;
        append(arguments, {"-color_trc:v", curve == "bt470m" ? "gamma22" : "gamma28"});
    } else {
        add("color_trc", "-color_trc:v", curve);
    }
    if (const std::string order = video.text("field_order"); order.size() == 2) {
        filters += order[0] == 't' ? ",setparams=field_mode=tff" : ",setparams=field_mode=bff";
        append(arguments, {"-flags:v", "+ildct+ilme"});
    }
}

/// The original is input 1. Its sound is copied where the container can hold it, and so are its subtitles and
/// fonts where the container stays the same.
Arguments other_streams(const ClipFacts& clip, const Container& container, Warnings& warnings) {
    const bool takes_the_rest = is_same_kind(clip, container) && container.extension != ".webm";
    Arguments arguments{
        "-map_metadata", "1", "-map_chapters", "1", "-map_metadata:s:0", "1:s:" + clip.video.text("index")};
    std::set<std::string> dropped, encoded_again;
    int count = 1;
    for (const Facts& stream : clip.streams) {
        const std::string index = stream.text("index"), type = stream.text("codec_type");
        const std::string codec = plain_ascii(stream.text("codec_name")),
                          tag = stream.text("codec_tag_string");
        // FFmpeg makes the tracks of a time code and of chapters again, from the metadata.
        if (index == clip.video.text("index") || (type == "data" && (tag == "tmcd" || tag == "text"))) {
            continue;
        }
        if (!is_sound(stream) && !(takes_the_rest && (type == "subtitle" || type == "attachment"))) {
            dropped.insert(type == "video"      ? "a second picture"
                           : type == "subtitle" ? "subtitles"
                                                : "a track of " + (type.empty() ? "data" : type));
            continue;
        }
        const std::string place = std::to_string(count++);
        const bool is_copied =
            !is_sound(stream) || container.audio_codecs.find(' ' + codec + ' ') != std::string_view::npos;
        append(arguments, {"-map", "1:" + index, "-c:" + place, is_copied ? "copy" : container.audio_encoder,
                           "-map_metadata:s:" + place, "1:s:" + index});
        if (!is_copied) {
            encoded_again.insert(codec);
            // Opus refuses AC-3's other names for the same speakers.
            append(arguments, {"-filter:" + place, "aformat=channel_layouts=7.1|5.1|5.0|quad|stereo|mono"});
        }
    }
    for (const Facts& data : clip.video.list("side_data_list.side_data.")) {
        if (const std::string type = data.text("side_data_type");
            !type.empty() && type != "Display Matrix" && type != "CPB properties") {
            dropped.insert('"' + plain_ascii(type) + '"');
        }
    }
    if (!encoded_again.empty()) {
        warnings.push_back("its sound was encoded again, since a " + std::string(container.extension) +
                           " does not take " + listed({encoded_again.begin(), encoded_again.end()}, "or"));
    }
    if (!dropped.empty()) {
        warnings.push_back("attached data was dropped: " + listed({dropped.begin(), dropped.end()}, "and"));
    }
    return arguments;
}

}  // namespace

Arguments encoder_command(const std::filesystem::path& original, const ClipFacts& clip,
                          const FrameLayout& layout, const Container& container,
                          const VideoEncoding& encoding, const std::filesystem::path& output,
                          Warnings& warnings) {
    // With `seek_timestamp`, frames that start late are not moved to 0.
    Arguments arguments{"-nostdin", "-y", "-seek_timestamp", "1", "-f", "nut", "-i", "pipe:0"};
    // FFmpeg 5 takes Opus's delay off as it reads Matroska, and does not put it back as it writes.
    if (clip.ffmpeg_version < 6 && is_same_kind(clip, container) && !container.is_quicktime() &&
        clip.container.number("start_time") < 0) {
        append(arguments, {"-itsoffset", clip.container.text("start_time").substr(1)});
    }
    append(arguments, clip.timing_arguments());
    append(arguments, input_arguments(original));

    append(arguments, {"-map", "0:0"});
    append(arguments, other_streams(clip, container, warnings));
    append(arguments, clip.frame_arguments());
    append(arguments, thread_arguments());
    std::string filters =
        upright_filter(container.is_quicktime() ? Orientation::upright : clip.orientation());
    add_colour_tags(clip, layout, encoding, filters, arguments);
    const bool is_odd =
        (static_cast<int>(clip.video.number("width")) | static_cast<int>(clip.video.number("height"))) % 2 !=
        0;
    if (is_odd && starts_with(encoding.encoder, "libx26") && layout.name().find("42") != std::string::npos) {
        filters += clip.bits() > 8 ? ",format=yuv444p10le" : ",format=yuv444p";
        warnings.push_back("with an odd width or height, " + encoding.encoder +
                           " must write 4:4:4, which some players cannot show");
    }
    append(arguments, {"-filter:v", filters});
    append(arguments, encoding.arguments);
    if (container.is_quicktime()) {
        // Phones keep their place and model under keys of their own.
        const bool has_own_keys = !clip.container.under("tags.com_").values.empty();
        append(arguments, {"-movflags", has_own_keys ? "+faststart+use_metadata_tags" : "+faststart"});
    }
    append(arguments, {"-f", container.muxer, file_argument(output)});
    append(arguments, clip.common_clock_arguments(1));
    return arguments;
}

}  // namespace bromide::io
