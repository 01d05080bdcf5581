#pragma once

#include <bromide/photo.h>

// An XMP packet is kept as text, but for the properties that a saved file would make untrue.

namespace bromide::io {

/// Removes the thumbnail, and what describes data attached to the original file, such as a gain map.
/// A packet that cannot be understood goes whole.
void remove_xmp_attachments(std::string& xmp, Warnings& warnings);

/// Removes the orientation, the size, and regions such as faces, which turning the pixels outdates.
void remove_xmp_geometry(std::string& xmp);

}  // namespace bromide::io
