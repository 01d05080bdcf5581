#pragma once

#include <bromide/photo.h>

#include <set>
#include <string_view>
#include <variant>
#include <vector>

#include "byte_source.h"

// A HEIC or AVIF file is a tree of boxes, which libheif reads. Here is the little that it does not tell.

namespace bromide::io {

/// A rectangle, by its size and by how far its centre is from the picture's.
struct HeifCrop {
    double width;
    double height;
    double x_offset;
    double y_offset;
};

using HeifTransform = std::variant<Orientation, HeifCrop>;

struct HeifBoxes {
    Bytes for_libheif;         ///< All of the boxes, with `transforms` taken out of them.
    std::string_view trailer;  ///< The start of whatever follows, until the source is used again.

    /// What is to be done to the decoded picture, in order. Left to libheif, these would miss the alpha of
    /// many AVIFs, and version 1.15 cannot mirror samples of over 8 bits.
    std::vector<HeifTransform> transforms;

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
