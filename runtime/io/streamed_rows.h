#pragma once

#include <filesystem>

#include "stacks.h"

namespace bromide::io {

/// A window on a page that is still in its file. It holds the rows that were last asked for, rounded out to
/// the file's own steps, so that going down the page decodes each row once. Its errors name the file.
class StreamedRows {
public:
    StreamedRows(PageInFile page, std::filesystem::path name)
        : page_(std::move(page)), name_(std::move(name)) {}

    const PageInFile& page() const { return page_; }

    /// The view lasts until the next call.
    ConstPixelView read(const Box& box);

    PixelBuffer read_all();

private:
    void move_to(int top, int bottom);

    PageInFile page_;
    std::filesystem::path name_;
    PixelBuffer rows_;
    int top_ = 0;
    int bottom_ = 0;
};

}  // namespace bromide::io
