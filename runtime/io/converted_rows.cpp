#include "converted_rows.h"

#include <bromide/convert.h>

#include <algorithm>

#include "parallel.h"

namespace bromide::io {
namespace {

/// So few rows are one task for `convert`, which it runs on the calling thread.
constexpr int strip_height = 8;

/// In a view that is turned on its side, each column is a stored row. A piece this wide stays in the cache,
/// and within the distance that one call can address.
constexpr int piece_width = 1024;

/// Converts the strip of `from` that starts at row `from_top`.
void convert_strip(ConstPixelView from, int from_top, PixelView to, int to_top) {
    const int height = std::min(strip_height, from.height() - from_top);
    for (int left = 0, width = 0; left < from.width(); left += width) {
        width = std::min(piece_width, from.width() - left);
        convert(from.region({left, from_top, width, height}), to.region({left, to_top, width, height}));
    }
}

}  // namespace

bool is_interleaved(ConstPixelView pixels) {
    const Strides wanted = Strides::interleaved(pixels.format(), 0);
    return pixels.strides().pixel == wanted.pixel &&
           (pixels.strides().channel == wanted.channel || pixels.format().channel_count() == 1);
}

void convert_on_threads(ConstPixelView from, PixelView to, int threads) {
    parallel_for((from.height() - 1) / strip_height + 1, threads,
                 [&](int strip) { convert_strip(from, strip * strip_height, to, strip * strip_height); });
}

ConvertedRows::ConvertedRows(ConstPixelView pixels, const PixelFormat& format) : pixels_(pixels) {
    if (pixels.format() != format || !is_interleaved(pixels)) {
        strip_ = PixelBuffer(pixels.width(), std::min(strip_height, pixels.height()), format);
    }
}

const uint8_t* ConvertedRows::row(int y) {
    if (strip_.empty()) {
        return static_cast<const uint8_t*>(pixels_.address(0, y));
    }
    if (const int top = y - y % strip_height; top != strip_top_) {
        convert_strip(pixels_, top, strip_, 0);
        strip_top_ = top;
    }
    return static_cast<const uint8_t*>(strip_.view().address(0, y - strip_top_));
}

}  // namespace bromide::io
