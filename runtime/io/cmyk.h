#pragma once

#include <bromide/photo.h>

#include "lcms.h"

namespace bromide::io {

/// Converts CMYK as JPEG stores it, where the highest value means no ink, through the profile if there is
/// one. Threads may share it.
class Inks {
public:
    /// `type` is uint8 or uint16.
    Inks(const Bytes& icc_profile, SampleType type, Warnings& warnings);

    void to_srgb(const void* cmyk, void* rgb, int pixels) const;

private:
    bool has_bytes_;
    ColourTransform transform_;
};

Image<uint8_t> cmyk_to_srgb(View<const uint8_t> cmyk, const Bytes& icc_profile, int threads,
                            Warnings& warnings);

}  // namespace bromide::io
