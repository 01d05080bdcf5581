#pragma once

#include <bromide/photo.h>

namespace bromide::io {

/// The embedded profile, or else one made from PNG's gAMA and cHRM. Empty means sRGB.
Bytes effective_icc_profile(const Metadata& metadata, bool grey);

/// Whether the colour space is not sRGB, and only PNG's cICP chunk says so.
bool relies_on_cicp(const Metadata& metadata);

}  // namespace bromide::io
