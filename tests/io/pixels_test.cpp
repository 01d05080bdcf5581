// Samples go into files and come back, and bad files are refused.

#include <sys/stat.h>

#include "foreign_inputs.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;
namespace fs = std::filesystem;

namespace {

template <class Action>
void check_refused(const Action& action, ErrorCode code, const Path& path, const std::string& cause) {
    try {
        action();
        FAIL("no error for " << path);
    } catch (const Error& error) {
        INFO(error.what());
        CHECK(error.code() == code);
        CHECK(mentions(error.what(), path.string() + ": "));
        CHECK(mentions(error.what(), cause));
    }
}

struct Files : ScratchFolder {
    const Path png = file("picture.png");
    const Path jpeg = file("picture.jpg");
    const Path input = file("input");

    template <class T = uint8_t>
    Image<T> load_bytes(const Bytes& bytes) const {
        write_file(input, bytes);
        return load<T>(input);
    }

    void check_unreadable(const Bytes& bytes, const std::string& cause,
                          ErrorCode code = ErrorCode::file_format) const {
        check_refused([&] { load_bytes(bytes); }, code, input, cause);
    }
};

}  // namespace

TEST_CASE_METHOD(Files, "PNG keeps every sample at both depths") {
    const int channels = GENERATE(1, 2, 3, 4);
    const int width = GENERATE(1, 37);
    const Image<uint8_t> shallow = noise_image<uint8_t>(width, 11, channels);
    CHECK(save(shallow, png).empty());
    CHECK(largest_difference(std::get<Image<uint8_t>>(load_photo(png).pixels), shallow) == 0);

    const Image<uint16_t> deep = noise_image<uint16_t>(width, 11, channels);
    CHECK(save(deep, png).empty());
    CHECK(largest_difference(std::get<Image<uint16_t>>(load_photo(png).pixels), deep) == 0);
}

TEST_CASE_METHOD(Files, "PNG takes a side of over a million pixels") {
    const Image<uint8_t> line = noise_image<uint8_t>(1'000'001, 1, 1);
    save(line, png);
    CHECK(largest_difference(load<uint8_t>(png), line) == 0);
}

TEST_CASE_METHOD(Files, "palettes, low depths and tRNS are expanded") {
    const Bytes two_bit_grey = png_file({4, 1, 2, 0, {0, 0b00'01'10'11}});
    CHECK(samples_of(load_bytes(two_bit_grey)) == Bytes{0, 85, 170, 255});

    const Bytes palette =
        png_file({2, 1, 1, 3, {0, 0b01'000000}, {{"PLTE", {1, 2, 3, 4, 5, 6}}, {"tRNS", {7}}}});
    CHECK(samples_of(load_bytes(palette)) == Bytes{1, 2, 3, 7, 4, 5, 6, 255});

    const Bytes keyed = png_file({2, 1, 16, 0, {0, 0x12, 0x34, 0xab, 0xcd}, {{"tRNS", {0xab, 0xcd}}}});
    CHECK(samples_of(load_bytes<uint16_t>(keyed)) == std::vector<uint16_t>{0x1234, 65535, 0xabcd, 0});
}

TEST_CASE_METHOD(Files, "load scales to the type's range") {
    save(image_of<uint8_t>(3, 1, 1, {0, 51, 255}), png);
    CHECK(samples_of(load<uint16_t>(png)) == std::vector<uint16_t>{0, 13107, 65535});
    CHECK(samples_of(load<float>(png)) == std::vector<float>{0, 0.2F, 1});

    save(image_of<uint16_t>(4, 1, 1, {128, 129, 65406, 65535}), png);
    CHECK(samples_of(load<uint8_t>(png)) == Bytes{0, 1, 254, 255});
}

TEST_CASE_METHOD(Files, "floats are clamped and rounded to 16 bits") {
    save(image_of<float>(6, 1, 1, {-1, NAN, 0.5F, 1, 7, INFINITY}), png);
    CHECK(samples_of(load<uint16_t>(png)) == std::vector<uint16_t>{0, 0, 32768, 65535, 65535, 65535});
}

TEST_CASE_METHOD(Files, "a region is saved as a whole image") {
    const Image<uint8_t> whole = noise_image<uint8_t>(40, 30, 3);
    const View<const uint8_t> region = whole.region({3, 5, 21, 17});
    const Image<uint8_t> expected(region, Device());
    save(region, png);
    CHECK(largest_difference(load<uint8_t>(png), expected) == 0);
    save(region, jpeg);
    CHECK(largest_difference(load<uint8_t>(jpeg), load_bytes(libjpeg_file(expected))) == 0);
}

TEST_CASE_METHOD(Files, "JPEG bands join into the file that one encoder writes, on any number of threads") {
    struct Shape {
        int width, height, channels;
        ChromaSubsampling subsampling;
    };
    const Shape shape =
        GENERATE(Shape{1, 1, 3, {2, 2}}, Shape{1031, 1543, 3, {1, 1}}, Shape{1031, 777, 1, {1, 1}},
                 Shape{1024, 1024, 3, {2, 2}}, Shape{1024, 1025, 3, {2, 2}}, Shape{999, 601, 3, {2, 1}},
                 Shape{999, 601, 3, {1, 2}}, Shape{2050, 601, 3, {4, 2}}, Shape{65500, 17, 3, {1, 1}},
                 Shape{3, 65500, 3, {2, 2}});
    CAPTURE(shape.width, shape.height, shape.subsampling.x, shape.subsampling.y);
    Photo photo;
    const auto& pixels =
        photo.pixels.emplace<0>(noise_image<uint8_t>(shape.width, shape.height, shape.channels));
    photo.metadata.subsampling = shape.subsampling;
    for (const int threads : {1, 5}) {
        set_host_threads(threads);
        save(photo, jpeg);
        set_host_threads(0);
        const Bytes file = read_file(jpeg);
        const std::size_t interval_at = find_jpeg_marker(file, 0xdd) + 4;
        const int interval = file.at(interval_at) << 8 | file.at(interval_at + 1);
        CHECK((file == libjpeg_file(pixels, {JpegCoding::baseline, shape.subsampling, interval})));
    }
    const ChromaSubsampling found = load_photo(jpeg).metadata.subsampling;
    CHECK((found.x == shape.subsampling.x && found.y == shape.subsampling.y));
}

TEST_CASE_METHOD(Files, "every JPEG coding loads") {
    const JpegCoding coding = GENERATE(JpegCoding::baseline, JpegCoding::progressive, JpegCoding::arithmetic);
    const Image<uint8_t> picture = smooth_image(67, 45, GENERATE(1, 3));
    CHECK(largest_difference(load_bytes(libjpeg_file(picture, {coding})), picture) <= 5);
}

TEST_CASE_METHOD(Files, "a lossless JPEG is read rightly, or else refused by a libjpeg that lacks them") {
    check_unreadable(lossless_jpeg_file(6), "supported");
    write_file(jpeg, lossless_jpeg_file(8));
    try {
        const Photo photo = load_photo(jpeg);
        CHECK(samples_of(std::get<0>(photo.pixels)) == Bytes{128});
        CHECK(photo.warnings.empty());
    } catch (const Error& error) {
        CHECK(mentions(error.what(), "Unsupported JPEG process"));
    }
}

TEST_CASE_METHOD(Files, "CMYK and YCCK become sRGB, through their profile if they have one") {
    JpegRecipe recipe{GENERATE(JpegCoding::baseline, JpegCoding::ycck)};
    const Image<uint8_t> inks = image_of<uint8_t>(1, 1, 4, {0, 255, 128, 200});
    Bytes expected{0, 200, 100};
    std::size_t warnings = 0;
    SECTION("no profile") {}
    SECTION("a profile") {
        recipe.icc_profile = cyan_only_press_profile();
        expected = {0, 0, 0};
    }
    SECTION("a profile of the wrong kind") {
        recipe.icc_profile = srgb_profile();
        warnings = 1;
    }
    write_file(jpeg, libjpeg_file(inks, recipe));
    const Photo photo = load_photo(jpeg);
    CHECK(largest_difference(std::get<0>(photo.pixels), image_of(1, 1, 3, expected)) <= 2);
    CHECK(photo.metadata.icc_profile.empty());
    CHECK(photo.warnings.size() == warnings);
}

TEST_CASE_METHOD(Files, "JPEG output warns when it drops alpha or depth") {
    CHECK(save(image_of<uint8_t>(1, 1, 1, {90}), jpeg).empty());
    CHECK(warns_only_of(save(image_of<uint8_t>(1, 1, 2, {90, 7}), jpeg), "alpha"));
    CHECK(samples_of(load<uint8_t>(jpeg)) == Bytes{90});
    CHECK(warns_only_of(save(image_of<uint16_t>(1, 1, 1, {40 * 257}), jpeg), "8 bits"));
    CHECK(samples_of(load<uint8_t>(jpeg)) == Bytes{40});
    CHECK(save(image_of<float>(1, 1, 4, {0.2F, 0.2F, 0.2F, 1}), jpeg).size() == 2);
    CHECK(samples_of(load<uint8_t>(jpeg)) == Bytes{51, 51, 51});
}

TEST_CASE_METHOD(Files, "output goes by extension in any case, and input by content") {
    const Image<uint8_t> picture = smooth_image(9, 9, 3);
    for (const char* name : {"a.JPG", "a.Jpeg", "a.png.jpe"}) {
        save(picture, file(name));
        CHECK(read_file(file(name))[0] == 0xff);
    }
    save(picture, file("a.PNG"));
    fs::rename(file("a.PNG"), jpeg);
    CHECK(largest_difference(load<uint8_t>(jpeg), picture) == 0);
}

TEST_CASE_METHOD(Files, "missing, empty and foreign files are refused") {
    check_refused([&] { load_photo(png); }, ErrorCode::file_access, png, "No such file");
    check_refused([&] { load_photo(file(".")); }, ErrorCode::file_access, file("."), "directory");
    check_unreadable({}, "empty");
    check_unreadable(bytes_of("GIF89a, and more"), "not a PNG, JPEG");
    check_unreadable({0xff, 0xfe, 'a', 0}, "not a PNG, JPEG");
    check_unreadable(libjpeg_file(smooth_image(8, 8, 2)), "2 components");
}

TEST_CASE_METHOD(Files, "an odd name works, and is one line of plain text in a message") {
    const Path odd = file("caf\xc3\xa9 \x1b[2J\n\xc2\x9b.jpg");
    const Path shown = file(
        "caf\xc3\xa9 "
        R"(\x1b[2J\x0a\xc2\x9b.jpg)");
    check_refused([&] { load_photo(odd); }, ErrorCode::file_access, shown, "cannot open");
    CHECK(warns_only_of(save(smooth_image(8, 8, 4), odd), shown));
    CHECK(load_photo(odd).width() == 8);
}

TEST_CASE_METHOD(Files, "a file cut anywhere is refused") {
    const auto check_cuts = [&](const Bytes& whole, std::size_t harmless_tail) {
        for (std::size_t size = 1; size < whole.size() - harmless_tail; ++size) {
            CAPTURE(size, whole.size());
            check_unreadable({whole.begin(), whole.begin() + size}, "truncated");
        }
    };
    const Image<uint8_t> picture = smooth_image(24, 16, 3);
    save(picture, png);
    check_cuts(read_file(png), 0);
    check_cuts(libjpeg_file(picture), 2);
    check_cuts(libjpeg_file(picture, {JpegCoding::baseline, {}, 1}), 2);
    check_cuts(libjpeg_file(picture, {JpegCoding::progressive}), 0);
    check_cuts(libjpeg_file(picture, {JpegCoding::arithmetic}), 0);
}

TEST_CASE_METHOD(Files, "damaged pixel data is refused") {
    Bytes bytes = libjpeg_file(noise_image<uint8_t>(64, 64, 3));
    bytes.erase(bytes.end() - 2000, bytes.end() - 2);
    check_unreadable(bytes, "premature end");

    save(noise_image<uint8_t>(64, 64, 3), png);
    bytes = read_file(png);
    bytes[bytes.size() / 2] ^= 1;
    check_unreadable(bytes, "cannot decode the PNG");
}

TEST_CASE_METHOD(Files, "oddities that cost no pixel do not stop a JPEG") {
    const Bytes plain = libjpeg_file(smooth_image(40, 24, 3));
    Bytes odd = plain;
    std::size_t warnings = 0;
    SECTION("no end marker") {
        odd.resize(odd.size() - 2);
    }
    SECTION("a trailer") {
        odd.resize(odd.size() + 100, 'x');
    }
    SECTION("padding in the header") {
        odd.insert(odd.begin() + find_jpeg_marker(odd, 0xdb), 40, 0);
    }
    SECTION("an unknown JFIF version") {
        odd[find_jpeg_marker(odd, 0xe0) + 9] = 7;
    }
    SECTION("zeros for the scan's parameters") {
        odd[find_jpeg_marker(odd, 0xda) + 12] = 0;
    }
    SECTION("long unknown segments") {
        for (int i = 0; i < 9; ++i) {
            odd = with_jpeg_segment(odd, 0xe7, Bytes(65000, 0xff));
        }
    }
    SECTION("half a profile") {
        odd = with_jpeg_segment(odd, 0xe2, bytes_of({"ICC_PROFILE\0\1\2half", 18}));
        warnings = 1;
    }
    SECTION("data after the last pixel") {
        odd.insert(odd.end() - 2, 200, 'x');
        warnings = 1;
    }
    write_file(jpeg, odd);
    const Photo photo = load_photo(jpeg);
    CHECK(largest_difference(std::get<0>(photo.pixels), load_bytes(plain)) == 0);
    CHECK(photo.warnings.size() == warnings);
}

TEST_CASE_METHOD(Files, "losses that the codecs pass over get a warning") {
    write_file(png, png_file({2, 1, 1, 3, {0, 0}, {{"PLTE", {1, 2, 3, 4, 5, 6}}, {"tRNS", {7, 7, 7}}}}));
    CHECK(warns_only_of(load_photo(png).warnings, "transparency was lost"));

    Bytes bytes = libjpeg_file(smooth_image(40, 24, 3), {JpegCoding::progressive});
    write_file(jpeg, bytes);
    CHECK(load_photo(jpeg).warnings.empty());
    const Bytes scan{0xff, 0xda};
    bytes.erase(std::find_end(bytes.begin(), bytes.end(), scan.begin(), scan.end()), bytes.end() - 2);
    write_file(jpeg, bytes);
    CHECK(warns_only_of(load_photo(jpeg).warnings, "lacks some of its scans"));
}

TEST_CASE_METHOD(Files, "a header that claims too many pixels is refused") {
    check_unreadable(png_file({500'000'000, 1}), "a row of 500000000", ErrorCode::too_large);
    check_unreadable(png_file({2'000'000'000, 2'000'000'000}), "2000000000 x 2000000000",
                     ErrorCode::too_large);

    Bytes bytes = libjpeg_file(smooth_image(10, 10, 3));
    write_file(jpeg, bytes);
    CHECK(load_photo(jpeg, {100}).width() == 10);
    check_refused([&] { load_photo(jpeg, {99}); }, ErrorCode::too_large, jpeg, "limit of 99");

    std::fill_n(bytes.begin() + find_jpeg_marker(bytes, 0xc0) + 5, 4, 0xea);
    check_unreadable(bytes, "60138 x 60138", ErrorCode::too_large);
}

TEST_CASE_METHOD(Files, "a PNG is not called damaged for lack of memory, nor given what a chunk claims") {
    const auto message_for = [&](const Bytes& bytes) {
        write_file(input, bytes);
        return run_transfer(*this, {"input", "-r", "input", "-o", "a.png"}, "ulimit -v 500000 &&").output;
    };
    // libpng's first buffer is a row, of 512 MiB. The padding makes the file long enough to hold that.
    CHECK(
        mentions(message_for(joined(png_file({1 << 26, 1, 16, 6}), Bytes(600'000))), "input: out of memory"));

    PngRecipe recipe;
    recipe.before_pixels = {xmp_chunk("")};
    Bytes bytes = png_file(recipe);
    bytes[first_png_chunk_data - 8] = 0x70;  // The top of its length.
    CHECK(mentions(message_for(bytes), "input: the file is truncated"));
}

TEST_CASE_METHOD(Files, "a JPEG of endless scans or segments is refused") {
    Bytes bytes = libjpeg_file(smooth_image(8, 8, 1), {JpegCoding::progressive});
    const auto scan = bytes.begin() + find_jpeg_marker(bytes, 0xda);
    const Bytes tables{0xff, 0xc4};
    const Bytes first_scan(scan, std::search(scan, bytes.end(), tables.begin(), tables.end()));
    for (int copy = 0; copy < 500; ++copy) {
        bytes.insert(bytes.begin() + find_jpeg_marker(bytes, 0xda), first_scan.begin(), first_scan.end());
    }
    check_unreadable(bytes, "over 500 scans", ErrorCode::too_large);

    bytes = {0xff, 0xd8};
    for (int copy = 0; copy < 1'000'000; ++copy) {
        bytes.insert(bytes.end(), {0xff, 0xe1, 0, 2});
    }
    check_unreadable(bytes, "over 5000 metadata segments", ErrorCode::too_large);
}

TEST_CASE_METHOD(Files, "a refused save leaves the earlier file, and nothing else") {
    const Bytes earlier = bytes_of("earlier");
    write_file(jpeg, earlier);
    const Image<uint8_t> dot(1, 1, 3);
    check_refused([&] { save(Image<uint8_t>(), jpeg); }, ErrorCode::invalid_argument, jpeg, "empty");
    check_refused([&] { save(Image<uint8_t>(1, 1, 5), jpeg); }, ErrorCode::invalid_argument, jpeg,
                  "5 channels");
    check_refused([&] { save(dot, jpeg, {101}); }, ErrorCode::invalid_argument, jpeg, "101");
    check_refused([&] { save(Image<uint8_t>(1, 65501), jpeg); }, ErrorCode::too_large, jpeg, "65501");
    check_refused([&] { save(dot, file("a.gif")); }, ErrorCode::file_format, file("a.gif"), ".png");
    check_refused([&] { save(dot, file("no/a.png")); }, ErrorCode::file_access, file("no/a.png"), "No such");
    REQUIRE(mkfifo(png.c_str(), 0600) == 0);
    check_refused([&] { save(dot, png); }, ErrorCode::file_access, png, "not a regular file");
    CHECK(read_file(jpeg) == earlier);
    CHECK(file_names() == std::vector<std::string>{"picture.jpg", "picture.png"});
}

TEST_CASE_METHOD(Files, "replacing a file keeps its permissions and the links to it") {
    const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
    write_file(input, {1});
    fs::permissions(input, private_file);
    fs::create_symlink(input, png);
    save(Image<uint8_t>(3, 2), png);
    CHECK(fs::is_symlink(png));
    CHECK(load_photo(input).width() == 3);
    CHECK(fs::status(input).permissions() == private_file);
}

TEST_CASE_METHOD(Files, "a link is followed even if its target does not exist yet") {
    fs::create_directory(file("links"));
    fs::create_symlink("links/next", png);
    fs::create_symlink("../input", file("links/next"));
    save(Image<uint8_t>(3, 2), png);
    CHECK((fs::is_symlink(png) && fs::is_symlink(file("links/next"))));
    CHECK(load_photo(input).width() == 3);

    const auto [target, cause] = GENERATE(table<std::string, std::string>(
        {{"absent/a.jpg", "No such file"}, {"picture.jpg", "levels of symbolic links"}}));
    fs::create_symlink(target, jpeg);
    check_refused([&] { save(Image<uint8_t>(3, 2), jpeg); }, ErrorCode::file_access, jpeg, cause);
    CHECK(fs::is_symlink(jpeg));
}
