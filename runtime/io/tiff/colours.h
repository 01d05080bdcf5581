#pragma once

#include <bromide/pixels.h>

#include <functional>

#include "tiff/library.h"
#include "tiff/storage.h"

// Colour models that have to become RGB, since no look can work on them.

namespace bromide::io::tiff {

/// Sets the first three channels of one row from the same row as it is stored. Both are interleaved. Any
/// thread may call it.
using RowToRgb = std::function<void(ConstPixelView stored, PixelView rgb)>;

/// If `rgb` has alpha but `stored` has not, pixels of the palette's nodata entry become transparent.
RowToRgb palette_to_rgb(const Handle& handle, const StoredSamples& samples);

/// The stored inks have been inverted, so that the highest value means no ink.
RowToRgb inks_to_rgb(const Bytes& icc_profile, SampleType type, Warnings& warnings);

}  // namespace bromide::io::tiff
