#include "codecs.h"

#include <algorithm>

#include "clips/containers.h"
#include "text.h"

namespace bromide {
namespace io {

Reader read_png, read_jpeg, read_tiff, read_webp, read_heif;
Writer write_png, write_jpeg, write_webp;
StackOpener open_tiff;
StackStarter start_tiff;

namespace {

using namespace std::string_view_literals;

constexpr std::array codecs{
    Codec{FileFormat::png, "PNG", {".png"}, {"\x89PNG\r\n\x1a\n"}, read_png, write_png},
    Codec{FileFormat::jpeg, "JPEG", {".jpg", ".jpeg", ".jpe", ".jfif"}, {"\xff\xd8"}, read_jpeg, write_jpeg},
    Codec{FileFormat::tiff,
          "TIFF",
          {".tif", ".tiff"},
          {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
          BROMIDE_WITH_TIFF ? read_tiff : nullptr,
          nullptr,
          "libtiff",
          BROMIDE_WITH_TIFF ? open_tiff : nullptr,
          BROMIDE_WITH_TIFF ? start_tiff : nullptr},
    Codec{FileFormat::webp,
          "WebP",
          {".webp"},
          {"RIFF????WEBP"},
          BROMIDE_WITH_WEBP ? read_webp : nullptr,
          BROMIDE_WITH_WEBP ? write_webp : nullptr,
          "libwebp"},
    Codec{FileFormat::heic,
          "HEIC",
          {".heic", ".heif", ".hif"},
          {"????ftyphei", "????ftyphev", "????ftypmif1", "????ftypmsf1"},
          BROMIDE_WITH_HEIF ? read_heif : nullptr,
          nullptr,
          "libheif"},
    Codec{FileFormat::avif,
          "AVIF",
          {".avif"},
          {"????ftypavif", "????ftypavis"},
          BROMIDE_WITH_HEIF ? read_heif : nullptr,
          nullptr,
          "libheif"},
};

constexpr std::size_t longest_signature = 16;

const Codec& codec_of(FileFormat format) {
    for (const Codec& codec : codecs) {
        if (codec.format == format) {
            return codec;
        }
    }
    throw Error(ErrorCode::invalid_argument,
                "there is no file format number " + std::to_string(static_cast<int>(format)));
}

void require_built(const Codec& codec) {
    if (codec.read == nullptr) {
        throw Error(ErrorCode::unavailable, std::string("this build of Bromide has no ") + codec.name +
                                                ", because it was made without " + codec.library);
    }
}

/// With `or_less`, a file that ends inside a signature counts too, unless any bytes would do up to there.
const Codec* codec_beginning(std::string_view start, bool or_less) {
    for (const Codec& codec : codecs) {
        for (std::string_view signature : codec.signatures) {
            signature = or_less ? signature.substr(0, start.size()) : signature;
            if (signature.find_first_not_of('?') != std::string_view::npos &&
                starts_with_pattern(start, signature)) {
                return &codec;
            }
        }
    }
    return nullptr;
}

}  // namespace

const Codec& codec_to_read(ByteSource& source) {
    refuse_if_empty(source);
    const std::string_view start = source.peek(longest_signature);
    if (const Codec* codec = codec_beginning(start, false)) {
        require_built(*codec);
        return *codec;
    }
    if (codec_beginning(start, true) != nullptr) {
        source.refuse_as_incomplete();
    }
    if (begins_like_clip(start)) {
        throw Error(ErrorCode::file_format,
                    "it is a video clip, which cannot stand for a picture, and cannot come through a pipe");
    }
    std::vector<std::string> names(codecs.size());
    std::transform(codecs.begin(), codecs.end(), names.begin(),
                   [](const Codec& codec) { return codec.name; });
    throw Error(ErrorCode::file_format, "not a " + listed(names, "or") + " file");
}

const Codec& codec_to_write(FileFormat format) {
    const Codec& codec = codec_of(format);
    require_built(codec);
    if (!codec.is_written()) {
        throw Error(ErrorCode::file_format, codec.name + std::string(" can be read, but not written"));
    }
    return codec;
}

const Codec& codec_to_write(const std::filesystem::path& path) {
    if (const std::optional<FileFormat> format = named_format(path)) {
        return codec_to_write(*format);
    }
    throw Error(ErrorCode::file_format, "the name must end in " + listed(output_extensions(), "or"));
}

void apply_load_options(const LoadOptions& options, Metadata& metadata) {
    if (options.ignore_colour_tags) {
        metadata.icc_profile.clear();
        metadata.png_colour_chunks.clear();
    }
}

void check_pixel_limit(uint64_t width, uint64_t height, const LoadOptions& options) {
    if (width * height > options.max_pixels) {
        throw Error(ErrorCode::too_large, std::to_string(width) + " x " + std::to_string(height) +
                                              " pixels is over the limit of " +
                                              std::to_string(options.max_pixels));
    }
}

void require_pixel_data(ByteSource& source, uint64_t least_bytes, uint64_t width, uint64_t height) {
    if (source.peek(least_bytes).size() < least_bytes) {
        source.check();
        throw Error(ErrorCode::file_format, "the file is truncated: it is too short to hold " +
                                                std::to_string(width) + " x " + std::to_string(height) +
                                                " pixels");
    }
}

}  // namespace io

std::vector<FileFormat> file_formats() {
    std::vector<FileFormat> formats;
    for (const io::Codec& codec : io::codecs) {
        if (codec.read != nullptr) {
            formats.push_back(codec.format);
        }
    }
    return formats;
}

bool can_write(FileFormat format) {
    return io::codec_of(format).is_written();
}

const char* format_name(FileFormat format) {
    return io::codec_of(format).name;
}

std::vector<std::string> format_extensions(FileFormat format) {
    const io::Codec::List& all = io::codec_of(format).extensions;
    return {all.begin(), std::find(all.begin(), all.end(), std::string_view())};
}

std::vector<std::string> output_extensions() {
    std::vector<std::string> extensions;
    for (const io::Codec& codec : io::codecs) {
        if (codec.is_written()) {
            const std::vector<std::string> own = format_extensions(codec.format);
            extensions.insert(extensions.end(), own.begin(), own.end());
        }
    }
    return extensions;
}

std::optional<FileFormat> output_format(const std::filesystem::path& path) {
    const std::optional<FileFormat> format = named_format(path);
    return format && can_write(*format) ? format : std::nullopt;
}

std::optional<FileFormat> named_format(const std::filesystem::path& path) {
    const std::string extension = io::in_lower_case(path.extension().string());
    for (const io::Codec& codec : io::codecs) {
        if (!extension.empty() &&
            std::count(codec.extensions.begin(), codec.extensions.end(), extension) != 0) {
            return codec.format;
        }
    }
    return {};
}

std::optional<FileFormat> format_of(const uint8_t* bytes, std::size_t size) {
    const io::Codec* codec =
        io::codec_beginning(io::MemorySource(bytes, size).peek(io::longest_signature), false);
    return codec != nullptr ? std::optional(codec->format) : std::nullopt;
}

}  // namespace bromide
