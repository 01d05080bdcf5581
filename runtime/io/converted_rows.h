#pragma once

#include <bromide/pixels.h>

#include <cstdint>

// `convert` for files, which use no more threads than their options allow, and make no copy of a whole
// picture.

namespace bromide::io {

bool is_interleaved(ConstPixelView pixels);

/// Converts host pixels on up to `threads` threads, where 0 means host_threads().
void convert_on_threads(ConstPixelView from, PixelView to, int threads);

/// Gives a writer the rows of host pixels in the format that it needs. Rows that are in another format, or
/// are not interleaved, are converted a few at a time on the calling thread.
class ConvertedRows {
public:
    ConvertedRows(ConstPixelView pixels, const PixelFormat& format);

    /// Interleaved samples, which last until the next call. Going from top to bottom is fastest.
    const uint8_t* row(int y);

private:
    ConstPixelView pixels_;
    PixelBuffer strip_;  ///< Empty if the pixels need no conversion.
    int strip_top_ = -1;
};

}  // namespace bromide::io
