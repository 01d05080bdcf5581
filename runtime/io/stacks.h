#pragma once

#include <bromide/io.h>

#include <functional>
#include <memory>

#include "byte_sink.h"
#include "byte_source.h"

// What a format with pages, or with more kinds of pixels than a Photo has, gives to the table of codecs.

namespace bromide::io {

/// A page whose pixels have not been read.
struct PageInFile {
    int width = 0;
    int height = 0;
    PixelFormat format{};
    Metadata metadata{};
    Warnings warnings{};

    /// Fills interleaved host pixels of the page's width with its rows from `top` on. It is fastest from one
    /// multiple of `row_step` to another, going down. One thread calls it at a time.
    std::function<void(int top, PixelView rows)> read_rows{};
    int row_step = 1;

    PixelBuffer read_all() const;
};

struct StackInFile {
    int size = 0;
    std::function<PageInFile(int index)> open_page;
};

void require_grey_or_rgb(const PixelFormat& format);

/// Warns of what a Photo cannot hold, and throws for bands.
Photo first_page_as_photo(const StackInFile& stack, int threads);

/// Calls come in order, and their arguments have been checked.
class StackWriter {
public:
    virtual ~StackWriter() = default;

    virtual void begin_page(int width, int height, const PixelFormat& format, const Metadata& metadata,
                            Warnings& warnings) = 0;

    /// Host pixels, with any strides.
    virtual void write_rows(ConstPixelView rows) = 0;
    virtual void finish() = 0;
};

using StackOpener = StackInFile(const std::shared_ptr<ByteSource>& source, const LoadOptions& options);
using StackStarter = std::unique_ptr<StackWriter>(ByteSink& sink, const SaveOptions& options);

}  // namespace bromide::io
