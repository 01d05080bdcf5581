#pragma once

#include <bromide/pixels.h>

#include <mutex>

#include "tiff/library.h"
#include "tiff/storage.h"

namespace bromide::io::tiff {

/// What the directory says of its pixels, with the samples in their stored order. Throws if they are of a
/// kind that cannot be read.
Storage storage_of(const Handle& handle);

/// Decodes the strips or tiles of one directory, on several threads.
class ChunkReader {
public:
    /// Throws if some of the chunks lie beyond the end of the file. `handle` is open on that directory.
    ChunkReader(ByteSource& source, uint64_t directory, std::unique_ptr<Handle> handle, Storage storage,
                int threads);

    /// Reading is fastest from a multiple of this many rows to another, and from top to bottom.
    int row_step() const { return goes_by_rows_ ? 1 : storage_.chunk_height; }

    /// Fills the storage's `slots` of interleaved host pixels, with the picture's rows from `top` on.
    void read(int top, PixelView rows);

    /// The same for 8-bit RGB, through libtiff's own conversion of unusual colour models.
    void read_as_rgb(int top, PixelView rows);

private:
    /// A handle with the buffers of the thread that is using it.
    struct Decoder {
        std::unique_ptr<Handle> handle;
        Bytes stored{};
        Bytes unpacked{};
        int next_row = 0;  ///< When going by rows.
    };

    Decoder new_decoder(std::unique_ptr<Handle> handle = nullptr) const;
    void read_chunk(int plane, int column, int row, int top, PixelView rows);
    void read_row(Decoder& decoder, int plane, int y) const;
    void place(Decoder& decoder, const uint8_t* stored, int plane, int left, int y, PixelView rows) const;

    ByteSource& source_;
    uint64_t directory_;
    Storage storage_;
    int threads_;
    bool goes_by_rows_;  ///< The strips are too large to decode whole. Each plane then keeps its own decoder.
    std::mutex mutex_;
    std::vector<Decoder> idle_;
};

}  // namespace bromide::io::tiff
