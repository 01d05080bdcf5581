#pragma once

#include <bromide/photo.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

// PNG's tEXt, zTXt and iTXt chunks. Each has a keyword and a text. Most are only copied, so they stay
// compressed: a small file's texts could together fill the memory.

namespace bromide::io {

/// libpng's default limit for a chunk and for what it inflates to, and so the limit of most programs.
inline constexpr std::size_t most_png_chunk_bytes = 8'000'000;

/// Collects a file's text chunks, and sorts them into its metadata.
class PngTexts {
public:
    void add(PngChunk chunk);

    /// Call this last: a text gives EXIF, XMP, IPTC or a colour profile only if the photo still lacks it.
    void move_into(Photo& photo);

private:
    std::vector<PngChunk> plain_;
    std::map<std::string, PngChunk> metadata_blocks_;  ///< The first for each keyword.
    bool too_many_ = false;
};

PngChunk xmp_text_chunk(const std::string& xmp);
PngChunk iptc_text_chunk(const Bytes& iptc);

/// Nothing for a comment that is binary data.
std::optional<PngChunk> comment_text_chunk(std::string comment);

std::string keyword_of(const PngChunk& chunk);

/// "keyword: text" in UTF-8, or the text alone if the keyword is "Comment". Nothing if the chunk is damaged,
/// or that would be over `most_bytes`.
std::optional<std::string> as_comment(const PngChunk& chunk, std::size_t most_bytes);

}  // namespace bromide::io
