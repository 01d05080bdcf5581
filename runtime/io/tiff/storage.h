#pragma once

#include <algorithm>
#include <vector>

#include "tiff/samples.h"
#include "tiff/tags.h"

namespace bromide::io::tiff {

/// How the pixels of one directory are stored. A chunk is a strip or a tile, which is compressed by itself.
struct Storage {
    int width = 0;
    int height = 0;
    int samples_per_pixel = 1;
    StoredSamples samples;
    int photometric = PHOTOMETRIC_MINISBLACK;
    int compression = COMPRESSION_ADOBE_DEFLATE;
    int predictor = PREDICTOR_NONE;
    bool is_planar = false;
    bool is_tiled = false;
    int chunk_width = 0;
    int chunk_height = 0;

    /// The place of each sample among the channels of a pixel in memory, where alpha comes last.
    std::vector<int> slots;

    int planes() const { return is_planar ? samples_per_pixel : 1; }
    int samples_per_chunk_pixel() const { return is_planar ? 1 : samples_per_pixel; }
    int chunks_across() const { return (width - 1) / chunk_width + 1; }
    int chunks_down() const { return (height - 1) / chunk_height + 1; }

    uint64_t chunk_row_bytes() const {
        return samples.row_bytes(static_cast<uint64_t>(chunk_width) * samples_per_chunk_pixel());
    }

    std::size_t chunk_number(int plane, int column, int row) const {
        return (static_cast<std::size_t>(plane) * chunks_down() + row) * chunks_across() + column;
    }

    /// Whether a chunk's samples are in the order of a pixel of that many channels.
    bool is_in_order_for(int channels) const {
        return planes() == 1 && samples_per_pixel == channels && std::is_sorted(slots.begin(), slots.end());
    }
};

}  // namespace bromide::io::tiff

namespace bromide::detail {

/// What a page of a TIFF hands on to the TIFF that is written from it.
struct TiffOrigin {
    io::tiff::Dialect dialect;
    io::tiff::Storage storage;

    /// Those that no field of Metadata stands for exactly, such as GeoTIFF's and the resolution.
    io::tiff::Tags tags;

    /// The storage of each smaller copy that a viewer shows when it is zoomed out, from large to small.
    std::vector<io::tiff::Storage> overviews;

    /// The page's alpha was a picture of its own, of one bit, as GDAL keeps a mask.
    bool alpha_is_mask = false;

    /// A microscope's palette, which only tints its grey samples for display.
    std::optional<io::tiff::Tag> tint{};
};

}  // namespace bromide::detail
