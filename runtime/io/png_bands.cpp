#include "png_bands.h"

#include <bromide/error.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

#include "converted_rows.h"
#include "parallel_in_order.h"

namespace bromide::io {
namespace {

/// Each band adds some 20 bytes to the file. Even a blank band of this size deflates to over 1000.
constexpr std::size_t band_bytes = std::size_t{1} << 20;

/// A row is filtered in pieces, so that the result stays in the cache and zlib can count its bytes.
constexpr std::size_t piece_bytes = std::size_t{24} << 10;

/// Smaller bands are joined, since each chunk adds 12 bytes to the file.
constexpr std::size_t least_chunk_bytes = std::size_t{256} << 10;

/// Each thread holds a few rows, so enormous rows get only as many threads as there are rows in this.
constexpr std::size_t bytes_for_rows = std::size_t{64} << 20;

/// A part of the zlib stream. It ends on a whole byte and refers to no earlier part, so parts can be joined.
struct Band {
    Bytes deflated;
    uLong checksum = adler32(0, nullptr, 0);  ///< Of the filtered bytes.
    std::size_t filtered_bytes = 0;
};

class BandDeflater {
public:
    BandDeflater() {
        constexpr int memory_level = 8;
        // A photo has few repeated strings, so zlib's search for them takes long and saves little. The
        // negative window size leaves out the stream's header and checksum.
        check(deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, memory_level, Z_RLE));
    }
    BandDeflater(const BandDeflater&) = delete;
    BandDeflater& operator=(const BandDeflater&) = delete;
    ~BandDeflater() { deflateEnd(&stream_); }

    void add(const uint8_t* bytes, std::size_t count) {
        band_.checksum = adler32_z(band_.checksum, bytes, count);
        band_.filtered_bytes += count;
        stream_.next_in = bytes;
        stream_.avail_in = static_cast<uInt>(count);
        drain(Z_NO_FLUSH);
    }

    Band finish(bool is_last) {
        drain(is_last ? Z_FINISH : Z_SYNC_FLUSH);
        return std::move(band_);
    }

private:
    static void check(int status) {
        if (status == Z_MEM_ERROR) {
            throw std::bad_alloc();
        }
        // Z_BUF_ERROR says only that there was nothing left to do.
        if (status < 0 && status != Z_BUF_ERROR) {
            throw Error(ErrorCode::file_format, std::string("cannot encode the PNG: ") + zError(status));
        }
    }

    void drain(int flush) {
        do {
            stream_.next_out = output_.data();
            stream_.avail_out = static_cast<uInt>(output_.size());
            check(deflate(&stream_, flush));
            band_.deflated.insert(band_.deflated.end(), output_.data(), stream_.next_out);
        } while (stream_.avail_out == 0);
    }

    z_stream stream_{};
    Bytes output_ = Bytes(std::size_t{64} << 10);
    Band band_;
};

/// PNG's Paeth filter: from each byte it subtracts whichever of its neighbours to the left, above and above
/// left is nearest to left + above - above left. Both rows must be readable from `pixel_bytes` before their
/// start. The sums have 16 bits so that the compiler fits more of them in a vector.
void paeth_filter(const uint8_t* row, const uint8_t* row_above, std::size_t pixel_bytes, std::size_t count,
                  uint8_t* filtered) {
    const auto distance = [](int16_t value) { return std::max(value, static_cast<int16_t>(-value)); };
    const uint8_t *lefts = row - pixel_bytes, *corners = row_above - pixel_bytes;
    for (std::size_t i = 0; i < count; ++i) {
        const uint8_t left = lefts[i], above = row_above[i], corner = corners[i];
        const auto down = static_cast<int16_t>(left - corner), across = static_cast<int16_t>(above - corner);
        const int16_t to_left = distance(across), to_above = distance(down);
        const int16_t to_corner = distance(static_cast<int16_t>(down + across));
        const uint8_t other = to_above <= to_corner ? above : corner;
        filtered[i] = row[i] - (to_left <= std::min(to_above, to_corner) ? left : other);
    }
}

/// PNG's 16-bit samples are big-endian.
void copy_in_png_order(const uint8_t* from, std::size_t count, SampleType type, uint8_t* to) {
    if (type == SampleType::uint8 || __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) {
        std::copy_n(from, count, to);
        return;
    }
    for (std::size_t i = 0; i < count; i += 2) {
        to[i] = from[i + 1];
        to[i + 1] = from[i];
    }
}

std::size_t pixel_bytes_of(const PixelFormat& format) {
    return format.channel_count() * sample_bytes(format.type);
}

Band deflate_band(ConstPixelView pixels, const PixelFormat& format, int top, int height) {
    const std::size_t pixel_bytes = pixel_bytes_of(format), row_bytes = pixel_bytes * pixels.width();
    const int first = std::max(top - 1, 0);
    ConvertedRows rows(pixels.region({0, first, pixels.width(), top + height - first}), format);
    // The filter takes what lies left of the picture, or above it, as zeros.
    Bytes row(pixel_bytes + row_bytes), row_above(row.size()), filtered(piece_bytes);
    // In a single column the filter's number can be half of the bytes, and a zero lets black become one run.
    constexpr uint8_t no_filter = 0, paeth = 4;
    const uint8_t filter = pixels.width() == 1 ? no_filter : paeth;
    BandDeflater deflater;
    for (int y = first; y < top + height; ++y) {
        std::swap(row, row_above);
        copy_in_png_order(rows.row(y - first), row_bytes, format.type, &row[pixel_bytes]);
        if (y < top) {
            continue;
        }
        deflater.add(&filter, 1);
        if (filter == no_filter) {
            deflater.add(&row[pixel_bytes], row_bytes);
            continue;
        }
        for (std::size_t at = pixel_bytes; at < row.size(); at += piece_bytes) {
            const std::size_t count = std::min(piece_bytes, row.size() - at);
            paeth_filter(&row[at], &row_above[at], pixel_bytes, count, filtered.data());
            deflater.add(filtered.data(), count);
        }
    }
    return deflater.finish(top + height == pixels.height());
}

}  // namespace

void deflate_png_rows(ConstPixelView pixels, const PixelFormat& format, int threads,
                      const std::function<void(const Bytes&)>& write) {
    const std::size_t row_bytes = pixel_bytes_of(format) * pixels.width();
    const int band_height = static_cast<int>((band_bytes - 1) / row_bytes + 1);
    const int most_threads = static_cast<int>((bytes_for_rows - 1) / row_bytes + 1);

    Bytes piece{0x78, 0x01};  // zlib's header, for deflate with a window of 32 KiB.
    uLong checksum = Band().checksum;
    parallel_in_order(
        (pixels.height() - 1) / band_height + 1,
        std::min(threads > 0 ? threads : host_threads(), most_threads),
        [&](int index) {
            const int top = index * band_height;
            return deflate_band(pixels, format, top, std::min(band_height, pixels.height() - top));
        },
        [&](const Band& band) {
            if (piece.size() >= least_chunk_bytes) {
                write(piece);
                piece.clear();
            }
            piece.insert(piece.end(), band.deflated.begin(), band.deflated.end());
            checksum = adler32_combine(checksum, band.checksum, static_cast<z_off_t>(band.filtered_bytes));
        });
    for (const int shift : {24, 16, 8, 0}) {
        piece.push_back(static_cast<uint8_t>(checksum >> shift));
    }
    write(piece);
}

}  // namespace bromide::io
