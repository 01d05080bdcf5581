#pragma once

#include "tiff/storage.h"

// The way between a TIFF's tags and Metadata.

namespace bromide::io::tiff {

inline constexpr uint16_t gdal_nodata_tag = 42113;

/// Fills the fields of `metadata` that the tags stand for, and returns those that only a TIFF can hold. Tags
/// that describe how the pixels are stored are in neither.
Tags read_metadata(Tags tags, bool big_endian, Metadata& metadata);

/// All the tags of a page but for those of its storage and its nodata.
Tags tags_for(const Metadata& metadata, bool is_grey, Warnings& warnings);

/// The value as it is stored, which GDAL writes as text.
std::optional<double> nodata_in(const Tags& tags);
Tag nodata_tag(double stored);

}  // namespace bromide::io::tiff
