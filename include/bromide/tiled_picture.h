#pragma once

#include <bromide/pixels.h>

#include <functional>
#include <vector>

namespace bromide {

/// A picture that is never whole in memory, such as an editor's document or a mosaic in a file.
struct TiledPicture {
    int width = 0;
    int height = 0;

    /// Gives the pixels of a box, always in one format and on one device. They must stay valid until the next
    /// call. It is called on the caller's thread, for each of `tiles()` in turn and several times over. Under
    /// `keep_detail` a box also has a margin around its tile.
    std::function<ConstPixelView(const Box& box)> read;

    /// For strips, make `tile_width` the picture's width.
    int tile_width = 512;
    int tile_height = 512;

    /// Row by row. Those at the right and the bottom may be smaller.
    std::vector<Box> tiles() const;
};

/// Takes a finished tile, whose pixels are valid until it returns.
using TileWriter = std::function<void(const Box& box, ConstPixelView pixels)>;

}  // namespace bromide
