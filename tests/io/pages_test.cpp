// The library's side of TIFF. tests/formats/ judges the files themselves, with other programs.

#include <bromide/pages.h>

#include "fixtures.h"
#include "support/catch.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

namespace {

template <class T>
Image<T> copy_of(ConstPixelView pixels) {
    Image<T> image(pixels.width(), pixels.height(), pixels.format().channel_count());
    convert(pixels, PixelView(image.view(), pixels.format()));
    return image;
}

}  // namespace

TEST_CASE("pages of any format are written in pieces, and read whole or by boxes") {
    const Image<uint16_t> bands = noise_image<uint16_t>(301, 777, 6);
    const Image<uint8_t> grey = noise_image<uint8_t>(5, 3, 1);
    Metadata metadata;
    metadata.nodata = 7;
    Bytes bytes;
    PageWriter writer(FileFormat::tiff, bytes, "stack");
    writer.begin_page(777, metadata);
    for (const Box& box : {Box{0, 0, 301, 1}, Box{0, 1, 301, 400}, Box{0, 401, 301, 376}}) {
        writer.write_rows(bands.region(box));
    }
    writer.begin_page(3, {});
    writer.write_rows(grey);
    CHECK(writer.commit().empty());

    PageReader reader(bytes.data(), bytes.size(), "stack");
    REQUIRE(reader.size() == 2);
    Page first = reader.next().value(), second = reader.next().value();
    CHECK_FALSE(reader.next());
    CHECK((first.format().bands == 6 && first.metadata.nodata == 7 && !second.metadata.nodata));
    const TiledPicture strips = first.strips();
    for (const Box& box :
         {Box{3, 500, 20, 100}, Box{0, 550, 301, 227}, Box{300, 0, 1, 700}, Box{0, 9, 9, 9}}) {
        CHECK(largest_difference(copy_of<uint16_t>(strips.read(box)), copy_of<uint16_t>(bands.region(box))) ==
              0);
    }
    check_error(ErrorCode::invalid_argument, "not inside", [&] { strips.read({0, 770, 1, 8}); });
    CHECK_FALSE(first.is_in_memory());
    CHECK(largest_difference(copy_of<uint16_t>(first.pixels()), bands) == 0);
    CHECK(largest_difference(copy_of<uint8_t>(second.pixels()), grey) == 0);
    check_error(ErrorCode::file_format, "stack: it has 6 bands",
                [&] { decode_photo(bytes.data(), bytes.size(), "stack"); });
}

TEST_CASE("a TIFF keeps its floats, and a Photo says that it clamps them") {
    const ScratchFolder folder;
    const Image<float> floats = image_of<float>(3, 1, 1, {-2, 0.5F, 1e9F});
    CHECK(save(floats, folder.file("a.tif")).empty());
    CHECK(samples_of(load<float>(folder.file("a.tif"))) == samples_of(floats));
    const Photo photo = load_photo(folder.file("a.tif"));
    CHECK(samples_of(std::get<Image<uint16_t>>(photo.pixels)) == std::vector<uint16_t>{0, 32768, 65535});
    CHECK(warns_only_of(photo.warnings, "clamped"));
}

TEST_CASE("floats are converted to another colour space as integers are") {
    const Image<uint8_t> bytes = noise_image<uint8_t>(20, 10, GENERATE(1, 3, 4));
    Page floats(convert(bytes, PixelFormat::usual(SampleType::float32, bytes.channels())));
    Page words(convert(bytes, PixelFormat::usual(SampleType::uint16, bytes.channels())));
    for (Page* page : {&floats, &words}) {
        CHECK(convert_colour_space(*page, colour_space_named("prophoto")).empty());
    }
    CHECK(largest_difference(copy_of<uint16_t>(convert(floats.pixels(), words.format())),
                             copy_of<uint16_t>(words.pixels())) < 100);
}

TEST_CASE("a PageWriter refuses calls out of order, and leaves no file") {
    const ScratchFolder folder;
    const Image<uint8_t> rows(4, 2, 3);
    const std::string name = GENERATE("a.tif", "a.png");
    {
        PageWriter writer(folder.file(name));
        check_error(ErrorCode::invalid_argument, "more rows", [&] { writer.write_rows(rows); });
        writer.begin_page(4, {});
        writer.write_rows(rows);
        check_error(ErrorCode::invalid_argument, "all its rows", [&] { writer.begin_page(1, {}); });
        check_error(ErrorCode::invalid_argument, "all its rows", [&] { writer.commit(); });
        check_error(ErrorCode::invalid_argument, "one width", [&] {
            writer.write_rows(rows.region({0, 0, 3, 2}));
        });
        writer.write_rows(rows);
        if (name == "a.png") {
            check_error(ErrorCode::invalid_argument, "several pages", [&] { writer.begin_page(1, {}); });
        }
    }
    CHECK(folder.file_names().empty());
}

TEST_CASE("a TIFF with any one byte changed is read or refused") {
    Metadata metadata;
    metadata.nodata = 3;
    metadata.density = {300, 300, true};
    Bytes bytes;
    encode_photo(noise_image<uint8_t>(7, 5, 4), metadata, FileFormat::tiff, bytes, "a");
    int refused = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        for (const int change : {1, 4, 0xff}) {
            Bytes changed = bytes, again;
            changed[at] ^= change;
            try {
                encode_photo(decode_photo(changed.data(), changed.size(), "a", {100'000, 1}),
                             FileFormat::tiff, again, "b");
            } catch (const Error&) {
                ++refused;
            }
        }
    }
    CHECK(refused > 100);
}
