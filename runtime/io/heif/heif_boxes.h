#pragma once

#include <set>
#include <string_view>

#include "byte_source.h"

// A HEIC or AVIF file is a tree of boxes, which libheif reads. Here is the little that it does not tell.

namespace bromide::io {

/// The views last until the source is used again.
struct HeifBoxes {
    std::string_view bytes;    ///< All of the boxes.
    std::string_view trailer;  ///< The start of whatever follows them.
    bool is_avif = false;
    bool has_still_picture = false;
    bool has_sequence = false;
    bool has_video = false;     ///< That of a phone's motion photo.
    bool has_gain_map = false;  ///< That of ISO 21496. Apple's is an auxiliary picture.

    /// The items from which others are made, such as a grid's tiles. libheif may list them as pictures.
    std::set<uint32_t> parts;
};

/// Reads as far as the last box. Throws if the file ends before that.
HeifBoxes read_heif_boxes(ByteSource& source);

}  // namespace bromide::io
