// PNGs are deflated in bands, on several threads.

#include <zlib.h>

#include <chrono>
#include <stdexcept>
#include <thread>

#include "../../runtime/io/parallel_in_order.h"
#include "fixtures.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

Bytes png_of(ConstPixelView pixels, int threads) {
    Bytes file;
    encode_photo(pixels, {}, FileFormat::png, file, "a", {95, threads});
    return file;
}

template <class T>
void check_round_trip(int width, int height, int channels) {
    CAPTURE(width, height, channels, sizeof(T));
    const Image<T> picture = noise_image<T>(width, height, channels);
    const Bytes file = png_of(picture, 1);
    CHECK((png_of(picture, 5) == file));
    const Photo photo = decode_photo(file.data(), file.size(), "a");
    CHECK(photo.warnings.empty());
    CHECK((samples_of(std::get<Image<T>>(photo.pixels)) == samples_of(picture)));
}

Bytes joined_idat_chunks(const Bytes& file) {
    Bytes stream;
    for (const uint8_t* chunk = &file[8]; chunk < file.data() + file.size();) {
        const std::size_t size = chunk[0] << 24 | chunk[1] << 16 | chunk[2] << 8 | chunk[3];
        if (std::equal(chunk + 4, chunk + 8, "IDAT")) {
            stream.insert(stream.end(), chunk + 8, chunk + 8 + size);
        }
        chunk += size + 12;
    }
    return stream;
}

/// The size of the file's filtered rows when zlib deflates them in one go.
std::size_t size_without_bands(const Bytes& file, const Image<uint8_t>& picture) {
    const Bytes banded = joined_idat_chunks(file);
    Bytes rows((picture.row_stride() + 1) * picture.height()), whole(compressBound(rows.size()));
    uLongf size = rows.size();
    REQUIRE(uncompress(rows.data(), &size, banded.data(), banded.size()) == Z_OK);
    z_stream stream{};
    REQUIRE(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) == Z_OK);
    stream.next_in = rows.data();
    stream.avail_in = rows.size();
    stream.next_out = whole.data();
    stream.avail_out = whole.size();
    CHECK(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

}  // namespace

TEST_CASE("PNG bands join into the same file on any number of threads") {
    check_round_trip<uint8_t>(1, 1, 1);
    check_round_trip<uint8_t>(1031, 777, 3);
    check_round_trip<uint8_t>(1024, 2048, 1);  // Exactly two bands.
    check_round_trip<uint8_t>(1024, 513, 2);   // The last band is one row.
    check_round_trip<uint8_t>(1, 300'000, 4);
    check_round_trip<uint16_t>(999, 601, 1);
    check_round_trip<uint16_t>(180'000, 3, 3);  // Each row is a band.
}

TEST_CASE("PNG bands of pixels that must be converted join too") {
    const Image<uint16_t> whole = noise_image<uint16_t>(701, 603, 3);
    Image<float> scaled(whole.width(), whole.height(), 3);
    convert(whole, scaled);
    CHECK((png_of(scaled, 3) == png_of(whole, 1)));
}

TEST_CASE("bands make a PNG at most 3% larger") {
    for (const Image<uint8_t>& picture : {Image<uint8_t>(4000, 1000, 3), smooth_image(1500, 700, 3)}) {
        const Bytes file = png_of(picture, 2);
        constexpr std::size_t other_bytes = 57;  // The signature, IHDR, IEND and one IDAT's frame.
        CHECK(100 * file.size() <= 103 * (size_without_bands(file, picture) + other_bytes));
    }
}

TEST_CASE("results are taken in order, and few are made while an early one is slow") {
    constexpr int count = 100, threads = 4;
    std::atomic<int> taken{0}, too_early{0};
    io::parallel_in_order(
        count, threads,
        [&](int index) {
            std::this_thread::sleep_for(std::chrono::milliseconds(index % 40 == 0 ? 30 : 0));
            too_early += index >= taken + 2 * threads ? 1 : 0;
            return index;
        },
        [&](int index) { taken += index == taken ? 1 : 0; });
    CHECK(taken == count);
    CHECK(too_early == 0);
}

TEST_CASE("a failure to make or take a result wakes the threads that wait for it") {
    const bool in_make = GENERATE(true, false);
    const auto fail_if = [](bool condition) {
        if (condition) {
            std::this_thread::sleep_for(std::chrono::milliseconds(30));
            throw std::runtime_error("full");
        }
    };
    int taken = 0;
    const auto make = [&](int index) {
        fail_if(in_make && index == 3);
        return index;
    };
    const auto take = [&](int index) {
        fail_if(index == 3);
        ++taken;
    };
    CHECK_THROWS_WITH(io::parallel_in_order(100, 4, make, take), "full");
    CHECK(taken <= 3);
}
