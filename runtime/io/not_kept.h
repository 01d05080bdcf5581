#pragma once

#include <bromide/photo.h>

#include <string_view>

// Words for what a file holds and Metadata does not. Much of it is in a trailer, after the picture, where
// phones put gain maps, depth maps and videos.

namespace bromide::io {

/// Enough to find a video behind a further picture. A reader looks no further, however long the file is.
inline constexpr std::size_t most_trailer_bytes = 4'000'000;

/// How many of a PNG's text chunks, or of a JPEG's comments, are kept.
inline constexpr std::size_t most_texts = 1000;

/// What a JPEG's Multi-Picture Format segment lists after the first picture.
enum class FurtherPictures { none, only_previews, some };

/// Adds what the trailer holds to `not_kept`. Padding is not worth a word, nor is a preview of the old
/// pixels.
void note_trailer(std::string_view trailer, FurtherPictures listed_pictures, Metadata& metadata);

/// A signed record of a picture's history, which would not hold for new pixels.
inline constexpr const char* content_credentials = "Content Credentials (C2PA)";

/// Adds to `not_kept`, unless it is there already.
void note_not_kept(const std::string& what, Metadata& metadata);

}  // namespace bromide::io
