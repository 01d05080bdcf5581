#include "tiff/chunk_reader.h"

#include <bromide/convert.h>

#include <array>
#include <cstring>

#include "parallel.h"

namespace bromide::io::tiff {
namespace {

constexpr uint64_t largest_whole_strip = 16 << 20;
constexpr uint64_t largest_tile_or_row = 1 << 30;

void require_codec(int compression) {
    if (library().TIFFIsCODECConfigured(compression) == 0) {
        const TIFFCodec* codec = library().TIFFFindCODEC(compression);
        throw Error(ErrorCode::unavailable,
                    "its compression is " + (codec ? codec->name : "number " + std::to_string(compression)) +
                        ", which this libtiff cannot read");
    }
}

Bytes repeated_sample(SampleType type, double level, std::size_t count) {
    const auto as_float = static_cast<float>(level);
    alignas(float) std::array<uint8_t, sizeof(float)> sample{};
    if (detail::facts_of(type).is_float) {
        convert({&as_float, 1, 1, {SampleType::float32, Channels::grey}},
                {sample.data(), 1, 1, {type, Channels::grey}});
    } else {
        // The low bytes come first on every machine that Bromide runs on.
        const auto as_integer = static_cast<int32_t>(level);
        std::memcpy(sample.data(), &as_integer, sample.size());
    }
    Bytes samples(count * sample_bytes(type));
    copy_samples(sample.data(), 0, samples.data(), 1, count, sample_bytes(type));
    return samples;
}

/// Zeros stand in where the file has no nodata value.
void fill_with_nodata(const Storage& storage, Bytes& chunk) {
    const StoredSamples& samples = storage.samples;
    const std::size_t count =
        static_cast<std::size_t>(storage.chunk_width) * storage.samples_per_chunk_pixel();
    const double level = samples.nodata ? samples.level_of(*samples.nodata).value_or(0) : 0;
    const Bytes row = repeated_sample(samples.type, level, count);
    for (std::size_t at = 0; at < chunk.size(); at += storage.chunk_row_bytes()) {
        samples.pack(row.data(), count, &chunk[at]);
    }
}

}  // namespace

Storage storage_of(const Handle& handle) {
    const auto side = [&](uint32_t tag) {
        return static_cast<int>(std::min<uint32_t>(handle.field<uint32_t>(tag), INT32_MAX));
    };
    Storage storage;
    storage.width = side(TIFFTAG_IMAGEWIDTH);
    storage.height = side(TIFFTAG_IMAGELENGTH);
    storage.samples_per_pixel = handle.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    storage.samples = StoredSamples::in_file(handle.field<uint16_t>(TIFFTAG_BITSPERSAMPLE),
                                             handle.field<uint16_t>(TIFFTAG_SAMPLEFORMAT));
    uint16_t photometric = storage.samples_per_pixel < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    library().TIFFGetField(handle.get(), TIFFTAG_PHOTOMETRIC, &photometric);
    storage.photometric = photometric;
    storage.compression = handle.field<uint16_t>(TIFFTAG_COMPRESSION);
    require_codec(storage.compression);
    storage.is_planar = handle.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    storage.is_tiled = library().TIFFIsTiled(handle.get()) != 0;
    storage.chunk_width = storage.is_tiled ? side(TIFFTAG_TILEWIDTH) : storage.width;
    storage.chunk_height =
        storage.is_tiled ? side(TIFFTAG_TILELENGTH) : std::min(side(TIFFTAG_ROWSPERSTRIP), storage.height);
    if (std::min({storage.width, storage.height, storage.chunk_width, storage.chunk_height}) < 1) {
        throw Error(ErrorCode::file_format, "the TIFF is damaged: it has no pixels");
    }
    if (handle.field<uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
        throw Error(ErrorCode::unavailable, "it is a volume, and Bromide reads only stacks of pages");
    }
    for (int sample = 0; sample < storage.samples_per_pixel; ++sample) {
        storage.slots.push_back(sample);
    }
    return storage;
}

ChunkReader::ChunkReader(ByteSource& source, uint64_t directory, std::unique_ptr<Handle> handle,
                         Storage storage, int threads)
    : source_(source), directory_(directory), storage_(std::move(storage)), threads_(threads) {
    const uint64_t row_bytes = storage_.chunk_row_bytes();
    if (row_bytes > largest_tile_or_row / (storage_.is_tiled ? storage_.chunk_height : 1)) {
        throw Error(ErrorCode::too_large,
                    storage_.is_tiled ? "a tile takes over 1 GiB" : "a row takes over 1 GiB");
    }
    goes_by_rows_ = !storage_.is_tiled && row_bytes * storage_.chunk_height > largest_whole_strip;
    TIFF* tiff = handle->get();
    const uint32_t chunks =
        (storage_.is_tiled ? library().TIFFNumberOfTiles : library().TIFFNumberOfStrips)(tiff);
    for (uint32_t chunk = 0; chunk < chunks; ++chunk) {
        // A row that is not compressed cannot be shorter than its samples, whatever the directory says.
        const uint64_t bytes = library().TIFFGetStrileByteCount(tiff, chunk);
        const bool is_plain =
            storage_.compression == COMPRESSION_NONE && storage_.photometric != PHOTOMETRIC_YCBCR;
        if (!source.holds(library().TIFFGetStrileOffset(tiff, chunk),
                          is_plain && bytes > 0 ? std::max(bytes, row_bytes) : bytes)) {
            source.refuse_as_incomplete();
        }
    }
    idle_.push_back(new_decoder(std::move(handle)));
}

ChunkReader::Decoder ChunkReader::new_decoder(std::unique_ptr<Handle> handle) const {
    Decoder decoder{handle ? std::move(handle) : std::make_unique<Handle>(source_, directory_)};
    if (storage_.compression == COMPRESSION_JPEG && storage_.photometric == PHOTOMETRIC_YCBCR) {
        decoder.handle->set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    return decoder;
}

/// `y` is the row of `rows` that gets one row of a chunk.
void ChunkReader::place(Decoder& decoder, const uint8_t* stored, int plane, int left, int y,
                        PixelView rows) const {
    const int width = std::min(storage_.chunk_width, storage_.width - left);
    const int channels = rows.format().channel_count(), step = storage_.samples_per_chunk_pixel();
    const std::size_t count = static_cast<std::size_t>(width) * step,
                      size = sample_bytes(storage_.samples.type);
    if (storage_.is_in_order_for(channels)) {
        storage_.samples.unpack(stored, count, rows.address(left, y));
        return;
    }
    if (!storage_.samples.is_plain()) {
        decoder.unpacked.resize(count * size);
        storage_.samples.unpack(stored, count, decoder.unpacked.data());
        stored = decoder.unpacked.data();
    }
    for (int sample = 0; sample < step; ++sample) {
        copy_samples(stored + sample * size, step, rows.address(left, y, storage_.slots[plane + sample]),
                     channels, width, size);
    }
}

void ChunkReader::read_chunk(int plane, int column, int row, int top, PixelView rows) {
    Decoder decoder;
    if (const std::lock_guard lock(mutex_); !idle_.empty()) {
        decoder = std::move(idle_.back());
        idle_.pop_back();
    }
    if (!decoder.handle) {
        decoder = new_decoder();
    }
    TIFF* tiff = decoder.handle->get();
    const auto chunk = static_cast<uint32_t>(storage_.chunk_number(plane, column, row));
    const int chunk_top = row * storage_.chunk_height;
    const int height = std::min(storage_.chunk_height, storage_.height - chunk_top);
    const auto size = static_cast<tmsize_t>(storage_.chunk_row_bytes() *
                                            (storage_.is_tiled ? storage_.chunk_height : height));
    decoder.stored.resize(size);
    // GDAL leaves out a chunk that is all nodata.
    if (library().TIFFGetStrileByteCount(tiff, chunk) == 0) {
        fill_with_nodata(storage_, decoder.stored);
    } else {
        const auto decode =
            storage_.is_tiled ? library().TIFFReadEncodedTile : library().TIFFReadEncodedStrip;
        decoder.handle->check(decode(tiff, chunk, decoder.stored.data(), size) == size);
    }
    for (int y = std::max(chunk_top, top); y < std::min(chunk_top + height, top + rows.height()); ++y) {
        place(decoder, &decoder.stored[(y - chunk_top) * storage_.chunk_row_bytes()], plane,
              column * storage_.chunk_width, y - top, rows);
    }
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(decoder));
}

void ChunkReader::read_row(Decoder& decoder, int plane, int y) const {
    TIFF* tiff = decoder.handle->get();
    const uint64_t size = storage_.chunk_row_bytes();
    const int strip_top = y - y % storage_.chunk_height;
    decoder.handle->check(library().TIFFScanlineSize64(tiff) == size);
    decoder.stored.resize(size);
    uint8_t* row = decoder.stored.data();
    if (storage_.compression == COMPRESSION_NONE) {
        // libtiff would read the whole strip into memory first, so it only puts the bytes in order.
        const auto strip = static_cast<uint32_t>(storage_.chunk_number(plane, 0, y / storage_.chunk_height));
        if (source_.read_at(library().TIFFGetStrileOffset(tiff, strip) + (y - strip_top) * size, row, size) <
            size) {
            source_.refuse_as_incomplete();
        }
        decoder.handle->check(library().TIFFReadFromUserBuffer(tiff, strip, row, size, row, size) != 0);
        return;
    }
    // A compressed row can be reached only through those above it in its strip.
    int next = decoder.next_row > y ? strip_top : std::max(decoder.next_row, strip_top);
    for (; next <= y; ++next) {
        decoder.handle->check(library().TIFFReadScanline(tiff, row, next, plane) > 0);
    }
    decoder.next_row = next;
}

void ChunkReader::read(int top, PixelView rows) {
    const int planes = storage_.planes();
    if (goes_by_rows_) {
        while (static_cast<int>(idle_.size()) < planes) {
            idle_.push_back(new_decoder());
        }
        parallel_for(planes, threads_, [&](int plane) {
            for (int y = 0; y < rows.height(); ++y) {
                read_row(idle_[plane], plane, top + y);
                place(idle_[plane], idle_[plane].stored.data(), plane, 0, y, rows);
            }
        });
        return;
    }
    const int first_row = top / storage_.chunk_height, across = storage_.chunks_across();
    const int down = (top + rows.height() - 1) / storage_.chunk_height + 1 - first_row;
    // One thread takes all the planes of a place, since they share its cache lines.
    parallel_for(across * down, threads_, [&](int index) {
        for (int plane = 0; plane < planes; ++plane) {
            read_chunk(plane, index % across, first_row + index / across, top, rows);
        }
    });
}

void ChunkReader::read_as_rgb(int top, PixelView rows) {
    Handle& handle = *idle_.at(0).handle;
    TIFFRGBAImage image{};
    std::array<char, 1024> reason{};
    if (library().TIFFRGBAImageBegin(&image, handle.get(), 1, reason.data()) == 0) {
        throw Error(ErrorCode::file_format,
                    "libtiff cannot convert its colours: " + plain_ascii(reason.data()));
    }
    const std::unique_ptr<TIFFRGBAImage, void (*)(TIFFRGBAImage*)> ending(&image, library().TIFFRGBAImageEnd);
    image.req_orientation = image.orientation;  // So that nothing is turned.
    // Rows that share their chroma cannot be parted, so whole chunks are read.
    const int first = top - top % storage_.chunk_height;
    const int64_t chunk_end =
        (int64_t{top + rows.height() - 1} / storage_.chunk_height + 1) * storage_.chunk_height;
    const auto height = static_cast<int>(std::min<int64_t>(chunk_end, storage_.height)) - first;
    image.row_offset = first;
    std::vector<uint32_t> packed(static_cast<std::size_t>(rows.width()) * height);
    handle.check(library().TIFFRGBAImageGet(&image, packed.data(), rows.width(), height) != 0);
    const int channels = rows.format().channel_count();
    for (int y = 0; y < rows.height(); ++y) {
        const uint32_t* from = &packed[static_cast<std::size_t>(top - first + y) * rows.width()];
        auto* to = static_cast<uint8_t*>(rows.address(0, y));
        for (int x = 0; x < rows.width(); ++x, to += channels) {
            to[0] = TIFFGetR(from[x]);
            to[1] = TIFFGetG(from[x]);
            to[2] = TIFFGetB(from[x]);
        }
    }
}

}  // namespace bromide::io::tiff
