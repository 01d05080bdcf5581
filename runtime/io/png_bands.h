#pragma once

#include <bromide/photo.h>
#include <bromide/pixels.h>

#include <functional>

namespace bromide::io {

/// Makes the zlib stream that a PNG's IDAT chunks hold, for host pixels written in `format`. Bands of rows
/// are filtered and deflated on up to `threads` threads, where 0 means host_threads(). `write` gets the
/// stream in pieces, in order, on any one of those threads at a time. The pieces do not depend on the number
/// of threads.
void deflate_png_rows(ConstPixelView pixels, const PixelFormat& format, int threads,
                      const std::function<void(const Bytes&)>& write);

}  // namespace bromide::io
