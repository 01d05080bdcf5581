#pragma once

#include <bromide/io.h>

#include "tiff/storage.h"

// How a page is to be stored: as its origin was, as far as that can hold the new pixels.

namespace bromide::io::tiff {

/// One size of a page: the whole, or an overview.
struct Level {
    Storage picture;
    std::optional<Storage> mask{};
};

/// The page itself comes first. `format` is interleaved with any alpha last, and is not BGR.
std::vector<Level> plan_levels(int width, int height, const PixelFormat& format, const Metadata& metadata,
                               const SaveOptions& options, Warnings& warnings);

}  // namespace bromide::io::tiff
