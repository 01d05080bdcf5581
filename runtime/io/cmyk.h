#pragma once

#include <bromide/photo.h>

namespace bromide::io {

/// Converts host pixels as JPEG stores them, with 255 for no ink, through the profile if there is one.
Image<uint8_t> cmyk_to_srgb(View<const uint8_t> cmyk, const Bytes& icc_profile, int threads,
                            Warnings& warnings);

}  // namespace bromide::io
