#include "tiff/chunk_writer.h"

#include <bromide/convert.h>

#include <utility>

#include "parallel_in_order.h"
#include "tiff/library.h"

namespace bromide::io::tiff {
namespace {

constexpr std::size_t batch_bytes = 8 << 20;

/// On photos and maps, libtiff's own levels take several times as long and save little.
void set_effort(Handle& handle, const Storage& storage, int quality) {
    switch (storage.compression) {
        case COMPRESSION_ADOBE_DEFLATE:
        case COMPRESSION_DEFLATE:
            handle.set(TIFFTAG_ZIPQUALITY, 1);
            break;
        case COMPRESSION_ZSTD:
            handle.set(TIFFTAG_ZSTD_LEVEL, 3);
            break;
        case COMPRESSION_JPEG:
            handle.set(TIFFTAG_JPEGQUALITY, quality);
            handle.set(TIFFTAG_JPEGTABLESMODE, 0);  // Each chunk has its own tables.
            if (storage.photometric == PHOTOMETRIC_YCBCR) {
                handle.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
            }
            break;
        default:
            break;
    }
}

}  // namespace

ChunkWriter::ChunkWriter(Destination& file, Storage storage)
    : file_(file),
      storage_(std::move(storage)),
      offsets_(storage_.chunk_number(storage_.planes(), 0, 0)),
      sizes_(offsets_.size()) {}

void ChunkWriter::write(ConstPixelView rows) {
    const int chunk_height = storage_.chunk_height;
    const std::size_t chunk_row_bytes =
        static_cast<std::size_t>(rows.strides().pixel) * rows.width() * chunk_height;
    const int batch =
        std::min(chunk_height * static_cast<int>(std::max<std::size_t>(batch_bytes / chunk_row_bytes, 1)),
                 storage_.height);
    for (int top = 0; top < rows.height();) {
        const int wanted = std::min(batch, storage_.height - rows_encoded_) - rows_waiting_;
        const ConstPixelView part =
            rows.region({0, top, rows.width(), std::min(wanted, rows.height() - top)});
        top += part.height();
        if (rows_waiting_ == 0 && part.height() == wanted) {
            encode_rows(part);
            continue;
        }
        if (waiting_.empty()) {
            waiting_ = PixelBuffer(rows.width(), batch, rows.format());
        }
        convert(part, waiting_.region({0, rows_waiting_, part.width(), part.height()}));
        rows_waiting_ += part.height();
        if (part.height() == wanted) {
            encode_rows(waiting_.region({0, 0, part.width(), std::exchange(rows_waiting_, 0)}));
        }
    }
}

/// `rows` start and end with a row of chunks.
void ChunkWriter::encode_rows(ConstPixelView rows) {
    const int across = storage_.chunks_across(), down = (rows.height() - 1) / storage_.chunk_height + 1;
    const int first_row = rows_encoded_ / storage_.chunk_height;
    parallel_in_order(
        storage_.planes() * across * down, file_.threads,
        [&](int index) {
            const int column = index % across, row = index / across % down, plane = index / across / down;
            const int left = column * storage_.chunk_width, top = row * storage_.chunk_height;
            const Box box{left, top, std::min(storage_.chunk_width, rows.width() - left),
                          std::min(storage_.chunk_height, rows.height() - top)};
            return std::pair(storage_.chunk_number(plane, column, first_row + row),
                             compressed(stored_chunk(rows, plane, box)));
        },
        [&](const std::pair<std::size_t, Bytes>& chunk) {
            offsets_[chunk.first] = file_.size;
            sizes_[chunk.first] = chunk.second.size();
            file_.append(chunk.second);
        });
    rows_encoded_ += rows.height();
}

/// A tile at the picture's edge is filled up with its last pixels, since an edge would make JPEG ring.
Bytes ChunkWriter::stored_chunk(ConstPixelView rows, int plane, const Box& box) const {
    const StoredSamples& samples = storage_.samples;
    const int channels = rows.format().channel_count(), step = storage_.samples_per_chunk_pixel();
    const std::size_t size = sample_bytes(samples.type), row_bytes = storage_.chunk_row_bytes();
    const std::size_t count = static_cast<std::size_t>(storage_.chunk_width) * step;
    const int height = storage_.is_tiled ? storage_.chunk_height : box.height;
    const bool is_in_order = storage_.is_in_order_for(channels) && box.width == storage_.chunk_width;
    Bytes chunk(row_bytes * height), gathered(is_in_order ? 0 : count * size);
    for (int row = 0; row < height; ++row) {
        const int y = box.y + std::min(row, box.height - 1);
        for (int sample = 0; sample < step && !is_in_order; ++sample) {
            const int slot = storage_.slots[plane + sample];
            uint8_t* to = &gathered[sample * size];
            copy_samples(rows.address(box.x, y, slot), channels, to, step, box.width, size);
            if (box.width < storage_.chunk_width) {
                copy_samples(rows.address(box.x + box.width - 1, y, slot), 0, to + box.width * step * size,
                             step, storage_.chunk_width - box.width, size);
            }
        }
        samples.pack(is_in_order ? rows.address(box.x, y) : gathered.data(), count, &chunk[row * row_bytes]);
    }
    return chunk;
}

/// One of libtiff's files encodes on one thread, so each chunk is encoded as the only strip of its own file.
Bytes ChunkWriter::compressed(Bytes chunk) const {
    const bool big_endian = file_.dialect.big_endian;
    if (storage_.compression == COMPRESSION_NONE && (!big_endian || storage_.samples.bits < 16)) {
        return chunk;
    }
    // The predictor for floats gives the same bytes for both orders, but libtiff 4.5 swaps them all the same.
    Handle handle(big_endian && storage_.predictor != PREDICTOR_FLOATINGPOINT);
    const auto height = static_cast<uint32_t>(chunk.size() / storage_.chunk_row_bytes());
    handle.set(TIFFTAG_IMAGEWIDTH, storage_.chunk_width);
    handle.set(TIFFTAG_IMAGELENGTH, height);
    handle.set(TIFFTAG_BITSPERSAMPLE, storage_.samples.bits);
    handle.set(TIFFTAG_SAMPLEFORMAT, storage_.samples.kind);
    handle.set(TIFFTAG_SAMPLESPERPIXEL, storage_.samples_per_chunk_pixel());
    handle.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    handle.set(TIFFTAG_PHOTOMETRIC,
               storage_.samples_per_chunk_pixel() == 1 ? PHOTOMETRIC_MINISBLACK : storage_.photometric);
    handle.set(TIFFTAG_COMPRESSION, storage_.compression);
    if (storage_.predictor != PREDICTOR_NONE) {
        handle.set(TIFFTAG_PREDICTOR, storage_.predictor);
    }
    set_effort(handle, storage_, file_.quality);
    handle.check(library().TIFFWriteEncodedStrip(handle.get(), 0, chunk.data(), chunk.size()) >= 0);
    return handle.written_from(library().TIFFGetStrileOffset(handle.get(), 0));
}

Tags ChunkWriter::tags() const {
    Tags tags;
    const auto set = [&](uint16_t number, TIFFDataType type, uint64_t value, std::size_t count = 1) {
        tags[number] = integers_tag(type, std::vector<uint64_t>(count, value));
    };
    set(TIFFTAG_IMAGEWIDTH, TIFF_LONG, storage_.width);
    set(TIFFTAG_IMAGELENGTH, TIFF_LONG, storage_.height);
    set(TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, storage_.samples.bits, storage_.samples_per_pixel);
    set(TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, storage_.samples.kind, storage_.samples_per_pixel);
    set(TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, storage_.samples_per_pixel);
    set(TIFFTAG_PLANARCONFIG, TIFF_SHORT, storage_.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    set(TIFFTAG_PHOTOMETRIC, TIFF_SHORT, storage_.photometric);
    set(TIFFTAG_COMPRESSION, TIFF_SHORT, storage_.compression);
    if (storage_.predictor != PREDICTOR_NONE) {
        set(TIFFTAG_PREDICTOR, TIFF_SHORT, storage_.predictor);
    }
    if (storage_.photometric == PHOTOMETRIC_YCBCR) {
        set(TIFFTAG_YCBCRSUBSAMPLING, TIFF_SHORT, 2, 2);
        tags[TIFFTAG_REFERENCEBLACKWHITE] =
            integers_tag(TIFF_RATIONAL, {0, 1, 255, 1, 128, 1, 255, 1, 128, 1, 255, 1});
    }
    if (storage_.is_tiled) {
        set(TIFFTAG_TILEWIDTH, TIFF_LONG, storage_.chunk_width);
    }
    set(storage_.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, TIFF_LONG, storage_.chunk_height);
    tags[storage_.is_tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS] = integers_tag(TIFF_LONG8, offsets_);
    tags[storage_.is_tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS] =
        integers_tag(TIFF_LONG8, sizes_);
    return tags;
}

}  // namespace bromide::io::tiff
