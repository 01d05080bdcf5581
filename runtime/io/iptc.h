#pragma once

#include <bromide/photo.h>

// IPTC records travel in a list of Photoshop's "resources", in JPEG and in PNG.

namespace bromide::io {

/// Takes the IPTC records, unless they say nothing or the metadata has some already, and notes any clipping
/// paths as not kept. The other resources are Photoshop's settings, or describe the old pixels.
void read_photoshop_resources(const Bytes& resources, Metadata& metadata);

/// A list with just these records.
Bytes as_photoshop_resource(const Bytes& iptc);

}  // namespace bromide::io
