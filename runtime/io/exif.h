#pragma once

#include <bromide/photo.h>

#include <string_view>

// Edits to an EXIF block, made in place. Parsing and rewriting the block would move the maker note, whose
// private offsets nobody can correct. Whatever cannot be understood is left as it is.

namespace bromide::io {

/// What stands before the TIFF header in a JPEG.
inline constexpr std::string_view exif_prefix{"Exif\0\0", 6};

bool has_exif_prefix(const Bytes& block);

/// Some programs copy the prefix into other formats, and some do not.
Bytes without_exif_prefix(const Bytes& block);

Orientation exif_orientation(const Bytes& exif);

/// A block that says nothing else.
Bytes exif_with_orientation(Orientation orientation);

void reset_exif_orientation(Bytes& exif);

/// Cameras mark Adobe RGB in this way alone, and embed no profile.
bool exif_says_adobe_rgb(const Bytes& exif);

/// Exchanges the recorded width and height, and the two resolutions.
void swap_exif_axes(Bytes& exif);

void remove_exif_thumbnail(Bytes& exif);

}  // namespace bromide::io
