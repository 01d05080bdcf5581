#pragma once

#include <bromide/pixels.h>

#include "byte_sink.h"
#include "tiff/storage.h"

namespace bromide::io::tiff {

/// The file that is being written, and how it is to be encoded.
struct Destination {
    ByteSink& sink;
    int quality = 0;
    int threads = 1;
    Dialect dialect{};
    uint64_t size = 0;

    void append(const Bytes& bytes) {
        sink.write(bytes.data(), bytes.size());
        size += bytes.size();
    }
};

/// Encodes the pixels of one directory, on several threads, and appends their chunks to the file.
class ChunkWriter {
public:
    ChunkWriter(Destination& file, Storage storage);

    /// Takes the next rows: interleaved host pixels, of which the storage's `slots` are written.
    void write(ConstPixelView rows);

    /// Those that say how the pixels are stored, and where. Offsets have 64 bits.
    Tags tags() const;

private:
    void encode_rows(ConstPixelView rows);
    Bytes stored_chunk(ConstPixelView rows, int plane, const Box& box) const;
    Bytes compressed(Bytes chunk) const;

    Destination& file_;
    Storage storage_;
    int rows_encoded_ = 0;
    PixelBuffer waiting_;  ///< Gathers rows until there are chunks enough for the threads.
    int rows_waiting_ = 0;
    std::vector<uint64_t> offsets_;
    std::vector<uint64_t> sizes_;
};

}  // namespace bromide::io::tiff
