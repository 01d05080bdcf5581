#pragma once

#include <bromide/photo.h>

#include <optional>

#include "heif/heif_api.h"

namespace bromide::io {

/// A colour space in the codes of ITU-T H.273, as an nclx box gives it.
struct ColourCodes {
    uint8_t primaries;
    uint8_t transfer;
    uint8_t matrix;
    bool full_range;
};

/// Those of the picture's colour box, or else those that libheif gives for its decoded pixels.
std::optional<ColourCodes> colour_codes_of(const HeifHandle& picture, const HeifImage& decoded);

/// Fills the metadata of a photo that has its pixels, which are turned and cropped.
void read_heif_metadata(const HeifHandle& picture, const std::optional<ColourCodes>& codes, Photo& photo);

}  // namespace bromide::io
