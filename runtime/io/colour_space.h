#pragma once

#include <bromide/photo.h>

namespace bromide::io {

/// The embedded profile, or else one made from PNG's cICP, gAMA and cHRM. Empty means sRGB.
Bytes effective_icc_profile(const Metadata& metadata, bool grey);

Bytes adobe_rgb_profile();

/// Whether the colour space is known only from a cICP chunk that no profile can stand for, such as HDR's.
bool relies_on_cicp(const Metadata& metadata);

}  // namespace bromide::io
