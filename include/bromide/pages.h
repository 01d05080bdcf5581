#pragma once

#include <bromide/io.h>
#include <bromide/tiled_picture.h>

#include <memory>

// What a Photo cannot hold: a TIFF's several pages, its floats and bands, and a page that is larger than
// memory. A file of any other format has one page. Part of bromide::io.

namespace bromide {

namespace io {
class StreamedRows;
}

/// One picture of a file, in the format that the file has. Its pixels are in memory, or still in the file.
class Page {
public:
    Page() = default;
    explicit Page(PixelBuffer pixels, Metadata given = {});
    explicit Page(Photo photo);

    int width() const;
    int height() const;
    const PixelFormat& format() const;

    bool is_in_memory() const { return in_file_ == nullptr; }

    /// All the pixels, interleaved. The first call reads those that are still in the file.
    PixelBuffer& pixels();

    /// The pixels in strips of the page's width, for as long as the page lasts. Of a page that is still in
    /// its file, only the rows around one strip are ever in memory.
    TiledPicture strips();

    Metadata metadata;
    Warnings warnings;  ///< From opening it.

private:
    friend class PageReader;

    PixelBuffer pixels_;
    std::shared_ptr<io::StreamedRows> in_file_;
};

/// As for a Photo. They bring the page into memory, and conversion takes grey or RGB.
void make_upright(Page& page, int threads = 0);
Warnings convert_colour_space(Page& page, const Metadata& destination, int threads = 0);

class PageReader {
public:
    explicit PageReader(const std::filesystem::path& path, const LoadOptions& options = {});

    /// For a file's bytes in memory, which must outlast the reader and its pages. Messages call it `name`.
    PageReader(const uint8_t* bytes, std::size_t size, const std::string& name,
               const LoadOptions& options = {});

    FileFormat format() const;

    /// At least 1. A TIFF's overviews and masks are not pages.
    int size() const;

    /// Gives the pages in turn, and then nothing. A TIFF's pixels stay in the file until they are asked for,
    /// which may be after the reader has gone.
    std::optional<Page> next();

private:
    struct State;
    std::shared_ptr<State> state_;
};

/// Writes a file from rows as they come. A TIFF takes any number of pages, and keeps only a few rows in
/// memory. The other formats take one page, which they gather first.
class PageWriter {
public:
    /// The extension gives the format, as for `save`. The file appears on `commit`, and not at all without
    /// it.
    explicit PageWriter(const std::filesystem::path& path, const SaveOptions& options = {});

    /// `commit` replaces `out` by the file's bytes. Messages call it `name`.
    PageWriter(FileFormat format, Bytes& out, const std::string& name, const SaveOptions& options = {});

    /// Starts a page of that many rows, once the one before has had all of its own.
    void begin_page(int height, const Metadata& metadata);

    /// Takes the page's next rows, from any device. They all have one width and one format.
    void write_rows(ConstPixelView rows);

    /// Reports what the format could not hold, once for all the pages.
    Warnings commit();

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace bromide
