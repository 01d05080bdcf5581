#pragma once

#include <bromide/photo.h>

// An XMP packet is kept as text, but for the properties that a saved file would make untrue.

namespace bromide::io {

/// What stands before the packet in a JPEG, with its zero.
inline constexpr std::string_view jpeg_xmp_prefix{"http://ns.adobe.com/xap/1.0/\0", 29};

/// Removes the thumbnail, and what describes data attached to the original file, which it adds to `not_kept`.
/// A packet that cannot be understood goes whole.
void remove_xmp_attachments(Metadata& metadata, Warnings& warnings);

/// Removes the orientation, the size, and regions such as faces, which turning the pixels outdates.
void remove_xmp_geometry(std::string& xmp);

}  // namespace bromide::io
