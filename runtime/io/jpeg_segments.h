#pragma once

#include <bromide/photo.h>

#include <cstddef>
#include <vector>

#include "not_kept.h"

// EXIF, XMP and IPTC as a JPEG's application segments hold them.

namespace bromide::io {

inline constexpr int exif_and_xmp_marker = 0xe1;
inline constexpr int icc_and_mpf_marker = 0xe2;
inline constexpr int jumbf_marker = 0xeb;  ///< JUMBF is the container of Content Credentials.
inline constexpr int photoshop_marker = 0xed;

/// What a segment has room for, after its length and each one's prefix.
inline constexpr std::size_t max_jpeg_exif_bytes = 65527;
inline constexpr std::size_t max_jpeg_xmp_bytes = 65504;
inline constexpr std::size_t max_jpeg_iptc_bytes = 65506;
inline constexpr std::size_t max_jpeg_comment_bytes = 65533;

struct JpegSegment {
    int marker;
    Bytes data;
};

void read_segments(const std::vector<JpegSegment>& segments, Metadata& metadata);
FurtherPictures further_pictures(const std::vector<JpegSegment>& segments);

std::vector<JpegSegment> segments_of(const Metadata& metadata);

}  // namespace bromide::io
