#include "png_text.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <new>

#include "exif.h"
#include "iptc.h"
#include "not_kept.h"
#include "text.h"
#include "xmp.h"

namespace bromide::io {
namespace {

using namespace std::string_view_literals;

constexpr auto xmp_keyword = "XML:com.adobe.xmp"sv;
constexpr auto comment_keyword = "Comment"sv;

/// ImageMagick, GIMP and ExifTool store a block of metadata as hexadecimal text, under this keyword and a
/// type.
constexpr auto raw_profile_keyword = "Raw profile type "sv;
constexpr std::array raw_profile_types{"8bim"sv, "app1"sv, "exif"sv, "icc"sv, "icm"sv, "iptc"sv, "xmp"sv};

/// Nothing if the stream is damaged, or gives over `most_bytes`. No more than that is ever inflated.
std::optional<std::string> inflated(std::string_view compressed, std::size_t most_bytes) {
    z_stream stream{};
    if (inflateInit(&stream) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<const Bytef*>(compressed.data());
    stream.avail_in = static_cast<uInt>(compressed.size());
    std::string text;
    int status = Z_OK;
    while (status == Z_OK && stream.total_out <= most_bytes) {
        text.resize(std::min(2 * text.size() + 4096, most_bytes + 1));
        stream.next_out = reinterpret_cast<Bytef*>(&text[stream.total_out]);
        stream.avail_out = static_cast<uInt>(text.size() - stream.total_out);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    if (status == Z_MEM_ERROR) {
        throw std::bad_alloc();
    }
    text.resize(stream.total_out);
    return status == Z_STREAM_END && text.size() <= most_bytes ? std::optional(std::move(text))
                                                               : std::nullopt;
}

/// Removes a field, and the zero that ends it, from the start of `rest`.
bool skip_field(std::string_view& rest) {
    const std::size_t end = rest.find('\0');
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 1);
    return end != std::string_view::npos;
}

/// The text's bytes: UTF-8 in iTXt, and Latin-1 in the others. Nothing if it is damaged or over `most_bytes`.
std::optional<std::string> text_of(const PngChunk& chunk, std::size_t most_bytes) {
    std::string_view rest = as_text(chunk.data);
    const bool international = chunk.name == "iTXt";
    const std::size_t flag_bytes = international ? 2 : chunk.name == "zTXt" ? 1 : 0;
    if (!skip_field(rest) || rest.size() < flag_bytes) {
        return {};
    }
    const bool compressed = international ? rest[0] != 0 : chunk.name == "zTXt";
    rest.remove_prefix(flag_bytes);
    // International text first names its language, and translates its keyword.
    for (int fields = international ? 2 : 0; fields > 0; --fields) {
        if (!skip_field(rest)) {
            return {};
        }
    }
    if (compressed) {
        return inflated(rest, most_bytes);
    }
    return rest.size() <= most_bytes ? std::optional(std::string(rest)) : std::nullopt;
}

PngChunk text_chunk(std::string_view keyword, std::string_view text, bool utf8) {
    std::string data(keyword);
    data.append(utf8 ? 5 : 1, '\0').append(text);  // In iTXt, these zeros say "uncompressed, in no language".
    return {utf8 ? "iTXt" : "tEXt", as_bytes(data)};
}

/// The text is a line break, a name, a line break, the count of bytes, and lines of two digits for each byte.
std::optional<Bytes> decode_raw_profile(std::string_view text) {
    const auto skip_spaces = [&] {
        while (!text.empty() && (text[0] == ' ' || text[0] == '\n' || text[0] == '\r')) {
            text.remove_prefix(1);
        }
    };
    text.remove_prefix(std::min(text.find('\n', 1), text.size()));
    skip_spaces();
    std::size_t size = 0;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), size).ptr - text.data());
    if (size == 0 || size > text.size() / 2) {
        return {};
    }
    Bytes block(size);
    for (uint8_t& byte : block) {
        skip_spaces();
        const std::string_view digits = text.substr(0, 2);
        const char* const end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
        if (end - digits.data() != 2) {
            return {};
        }
        text.remove_prefix(2);
    }
    return block;
}

/// The type in "Raw profile type exif", if it is one that Metadata has a place for; or else nothing.
std::string raw_profile_type(std::string_view keyword) {
    const std::string type = starts_with(keyword, raw_profile_keyword)
                                 ? in_lower_case(keyword.substr(raw_profile_keyword.size()))
                                 : "";
    return std::count(raw_profile_types.begin(), raw_profile_types.end(), type) != 0 ? type : "";
}

template <class Block>
void fill_if_empty(Block& place, Block block) {
    if (place.empty()) {
        place = std::move(block);
    }
}

void take_raw_profile(const std::string& type, const Bytes& block, Metadata& metadata) {
    const std::string_view text = as_text(block);
    if (type == "icc" || type == "icm") {
        fill_if_empty(metadata.icc_profile, block);
    } else if (type == "iptc" || type == "8bim") {
        const bool bare_records = !starts_with(text, "8BIM");
        read_photoshop_resources(bare_records ? as_photoshop_resource(block) : block, metadata);
    } else if (starts_with(text, jpeg_xmp_prefix)) {  // "APP1" is a JPEG's segment, which holds XMP or EXIF.
        fill_if_empty(metadata.xmp, std::string(text.substr(jpeg_xmp_prefix.size())));
    } else if (type == "xmp") {
        fill_if_empty(metadata.xmp, std::string(text));
    } else {
        fill_if_empty(metadata.exif, without_exif_prefix(block));
    }
}

/// Fails if the chunk is damaged or too large.
bool take_metadata_block(const PngChunk& chunk, Metadata& metadata) {
    const std::string type = raw_profile_type(keyword_of(chunk));
    if (type.empty()) {
        const std::optional<std::string> xmp = text_of(chunk, most_png_chunk_bytes);
        metadata.xmp = xmp.value_or(metadata.xmp);
        return xmp.has_value();
    }
    // Two digits for each byte, and room for line breaks.
    const std::optional<Bytes> block =
        decode_raw_profile(text_of(chunk, most_png_chunk_bytes * 21 / 10).value_or(""));
    if (block) {
        take_raw_profile(type, *block, metadata);
    }
    return block.has_value();
}

}  // namespace

void PngTexts::add(PngChunk chunk) {
    const std::string keyword = keyword_of(chunk);
    if (keyword == xmp_keyword || !raw_profile_type(keyword).empty()) {
        metadata_blocks_.emplace(in_lower_case(keyword), std::move(chunk));
    } else if (plain_.size() < most_texts) {
        plain_.push_back(std::move(chunk));
    } else {
        too_many_ = true;
    }
}

void PngTexts::move_into(Photo& photo) {
    Metadata& metadata = photo.metadata;
    for (const auto& [key, chunk] : metadata_blocks_) {
        if (!take_metadata_block(chunk, metadata)) {
            photo.warnings.push_back("the " + chunk.name + " chunk \"" + keyword_of(chunk) +
                                     "\" is damaged or over " + in_megabytes(most_png_chunk_bytes) +
                                     ", and was ignored");
        }
    }
    for (PngChunk& chunk : plain_) {
        // ImageMagick repeats each EXIF tag as a text, and would obey a stale "exif:Orientation".
        if (metadata.exif.empty() || !starts_with(keyword_of(chunk), "exif:")) {
            metadata.png_text_chunks.push_back(std::move(chunk));
        }
    }
    if (too_many_) {
        note_not_kept("the text chunks after the first " + std::to_string(most_texts), metadata);
    }
}

PngChunk xmp_text_chunk(const std::string& xmp) {
    return text_chunk(xmp_keyword, xmp, true);
}

PngChunk iptc_text_chunk(const Bytes& iptc) {
    constexpr std::size_t count_width = 8;
    constexpr std::size_t bytes_per_line = 36;
    const Bytes block = as_photoshop_resource(iptc);
    const std::string count = std::to_string(block.size());
    std::string text =
        "\niptc\n" + std::string(count_width - std::min(count.size(), count_width), ' ') + count;
    for (std::size_t at = 0; at < block.size(); ++at) {
        text += (at % bytes_per_line == 0 ? "\n" : "") + in_hexadecimal(block[at]);
    }
    return text_chunk(std::string(raw_profile_keyword) + "iptc", text + '\n', false);
}

std::optional<PngChunk> comment_text_chunk(std::string comment) {
    comment.resize(comment.find_last_not_of('\0') + 1);  // Many programs end a comment as C ends a string.
    if (comment.find('\0') != std::string::npos) {
        return {};
    }
    const bool ascii = std::all_of(comment.begin(), comment.end(), [](char c) { return (c & 0x80) == 0; });
    return text_chunk(comment_keyword, comment, !ascii && is_utf8(comment));
}

std::string keyword_of(const PngChunk& chunk) {
    constexpr std::size_t longest_keyword = 79;
    const std::string_view start = as_text(chunk.data).substr(0, longest_keyword);
    return std::string(start.substr(0, start.find('\0')));
}

std::optional<std::string> as_comment(const PngChunk& chunk, std::size_t most_bytes) {
    const std::optional<std::string> text = text_of(chunk, most_bytes);
    if (!text) {
        return {};
    }
    const std::string keyword = keyword_of(chunk);
    std::string comment = keyword == comment_keyword ? "" : latin1_to_utf8(keyword) + ": ";
    comment += is_utf8(*text) ? *text : latin1_to_utf8(*text);  // Many programs put UTF-8 in tEXt.
    return comment.size() <= most_bytes ? std::optional(std::move(comment)) : std::nullopt;
}

}  // namespace bromide::io
