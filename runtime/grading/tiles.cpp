#include <algorithm>

#include "checks.h"
#include "grading/steps.h"

namespace bromide {

std::vector<Box> TiledPicture::tiles() const {
    if (width < 0 || height < 0 || tile_width < 1 || tile_height < 1) {
        detail::fail(ErrorCode::invalid_argument, "tiles", "a picture of ", width, "x", height,
                     " cannot have tiles of ", tile_width, "x", tile_height);
    }
    std::vector<Box> boxes;
    for (int y = 0; y < height; y += std::min(tile_height, height - y)) {
        for (int x = 0; x < width; x += std::min(tile_width, width - x)) {
            boxes.push_back({x, y, std::min(tile_width, width - x), std::min(tile_height, height - y)});
        }
    }
    return boxes;
}

namespace detail {

ConstPixelView read_box(const TiledPicture& picture, std::string_view role, const Box& box) {
    if (!picture.read) {
        fail(ErrorCode::invalid_argument, role, "the tiled picture has no `read` function");
    }
    const ConstPixelView pixels = picture.read(box);
    if (pixels.width() != box.width || pixels.height() != box.height) {
        fail(ErrorCode::shape_mismatch, role, "`read` gave ", pixels.width(), "x", pixels.height(),
             " pixels for a box of ", box.width, "x", box.height);
    }
    return pixels;
}

Colours measure_tiles(const TiledPicture& picture, std::string_view role, Method method,
                      const MeasureOptions& options, const Image<uint8_t>& area) {
    const std::vector<Box> tiles = picture.tiles();
    ColourAccumulator accumulator(picture.width, picture.height, method, options);
    // How many passes there will be is not known beforehand, so each takes half of the share that is left.
    double left = 1;
    do {
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            const double of_pass = static_cast<double>(i) / static_cast<double>(tiles.size());
            report_progress(options.progress, 1 - left + left / 2 * of_pass);
            const Box& box = tiles[i];
            accumulator.add(read_box(picture, role, box), box.x, box.y,
                            area.empty() ? std::nullopt : std::optional(area.region(box)));
        }
        left /= 2;
    } while (accumulator.next_pass());
    report_progress(options.progress, 1);
    return accumulator.colours();
}

}  // namespace detail
}  // namespace bromide
