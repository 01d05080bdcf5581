#include "clips/encoders.h"

#include <cmath>

#include "outgoing_photo.h"
#include "text.h"

namespace bromide::io {
namespace {

constexpr int default_quality = 85;

struct Encoder {
    std::string name;
    std::string codec;           ///< Empty unless it is that codec's default encoder.
    std::string quality_option;  ///< Empty for a lossless encoder.
    int best = 0;                ///< The ends of that option's range.
    int worst = 0;
    Arguments arguments{};
    bool takes_rgb = false;
};

Encoder encoder_named(const std::string& name, const std::string& codec) {
    const std::vector<Encoder> known{
        {"libx264", "h264", "crf", 0, 51},
        {"libx265", "hevc", "crf", 0, 51, {"-x265-params", "log-level=error"}},
        // VP8 has no mode of constant quality, so it gets a bit rate that never binds.
        {"libvpx", "vp8", "crf", 0, 32, {"-b:v", "200M", "-qmin", "0"}},
        {"libvpx-vp9", "vp9", "crf", 0, 63, {"-b:v", "0", "-row-mt", "1", "-cpu-used", "2"}},
        {"libaom-av1", "", "crf", 0, 63, {"-b:v", "0", "-row-mt", "1", "-cpu-used", "6"}},
        {"libsvtav1", "", "crf", 1, 63},
        {"h264_nvenc", "", "cq", 1, 51, {"-b:v", "0"}},
        {"hevc_nvenc", "", "cq", 1, 51, {"-b:v", "0"}},
        {"prores_ks", "prores", "q", 1, 10},
        {"ffv1", "ffv1", "", 0, 0, {"-level", "3"}, true},
        {"libx264rgb", "", "crf", 0, 51, {}, true},
        {"png", "", "", 0, 0, {}, true},
        {"qtrle", "", "", 0, 0, {}, true},
        {"utvideo", "", "", 0, 0, {}, true},
        {"rawvideo", "", "", 0, 0, {}, true},
    };
    for (const Encoder& encoder : known) {
        if (name.empty() ? encoder.codec == codec : encoder.name == name) {
            return encoder;
        }
    }
    return {name, "", "q", 1, 10};  // The scale of FFmpeg's own encoders.
}

std::string codec_for(const ClipFacts& clip, const Container& container) {
    const std::string own = clip.video.text("codec_name");
    const std::string_view list = container.video_codecs;
    return list.find(' ' + own + ' ') != std::string_view::npos
               ? own
               : std::string(list.substr(1, list.find(' ', 1) - 1));
}

}  // namespace

VideoEncoding choose_encoding(const ClipFacts& clip, const Container& container, const ClipOptions& options) {
    const int quality = options.quality.value_or(default_quality);
    check_options({quality});
    if (options.encoder == "copy") {
        throw Error(ErrorCode::invalid_argument,
                    "the frames change, so they need an encoder and cannot be copied");
    }
    const Encoder encoder = encoder_named(options.encoder, codec_for(clip, container));
    Arguments arguments{"-c:v", encoder.name};
    append(arguments, encoder.arguments);
    if (!encoder.quality_option.empty()) {
        // With the square root, a number gives about the quality that it gives in a JPEG.
        const double loss = std::sqrt((100 - quality) / 100.0);
        append(arguments,
               {"-" + encoder.quality_option + ":v",
                std::to_string(encoder.best + std::lround(loss * (encoder.worst - encoder.best)))});
    }
    if (encoder.codec == "vp8" && clip.has_alpha()) {
        append(arguments, {"-auto-alt-ref", "0"});  // VP8 cannot have both.
    }
    if (container.is_quicktime() && (encoder.codec == "hevc" || starts_with(encoder.name, "hevc"))) {
        append(arguments, {"-tag:v", "hvc1"});  // Apple's players take no other.
    }
    for (const std::string& option : options.encoder_options) {
        const std::size_t end = option.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-");
        if (end == 0 || end == std::string::npos || option[end] != '=') {
            throw Error(ErrorCode::invalid_argument,
                        "an encoder's option is written as name=value, not as \"" + plain_text(option) + '"');
        }
        append(arguments, {"-" + option.substr(0, end) + ":v", option.substr(end + 1)});
    }
    return {encoder.name, std::move(arguments), encoder.takes_rgb};
}

}  // namespace bromide::io
