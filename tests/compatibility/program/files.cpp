// Photos and .cube files.

#include <bromide/cube.h>
#include <bromide/io.h>

#include "checks.h"

using namespace bromide;
namespace fs = std::filesystem;

namespace released {

namespace {

static_assert(static_cast<int>(FileFormat::png) == 0 && static_cast<int>(FileFormat::jpeg) == 1);
static_assert(static_cast<int>(Orientation::upright) == 1 &&
              static_cast<int>(Orientation::rotate_anticlockwise) == 8);
static_assert(std::is_same_v<Warnings, std::vector<std::string>> &&
              std::is_same_v<Bytes, std::vector<uint8_t>>);

/// A visitor for exactly the two released types.
struct SamplesOf {
    std::vector<double> operator()(const Image<uint8_t>& pixels) const { return samples(pixels); }
    std::vector<double> operator()(const Image<uint16_t>& pixels) const { return samples(pixels); }
};

/// A TIFF header and one tag: the picture is to be turned clockwise.
Bytes exif_turned() {
    return {'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 0};
}

void check_structs() {
    const LoadOptions loading{100, 2};
    const SaveOptions saving{80, 3};
    const CubeOptions cube{9, true, "a note"};
    EXPECT(loading.max_pixels == 100 && loading.threads == 2 && LoadOptions().max_pixels == 1'000'000'000);
    EXPECT(saving.quality == 80 && saving.threads == 3 && SaveOptions().quality == 95);
    EXPECT(cube.size == 9 && cube.one_dimensional && cube.comment == "a note");

    const Metadata metadata{{1}, exif_turned(), {{"gAMA", {2}}}, {2, 1}, PixelDensity{300, 200, true}, "xmp",
                            {3}};
    EXPECT(metadata.icc_profile == Bytes{1} && metadata.exif == exif_turned() && metadata.xmp == "xmp" &&
           metadata.iptc == Bytes{3});
    const PngChunk& chunk = metadata.png_colour_chunks[0];
    EXPECT(chunk.name == "gAMA" && chunk.data == Bytes{2} &&
           metadata.orientation() == Orientation::rotate_clockwise);
    EXPECT(metadata.subsampling.x == 2 && metadata.subsampling.y == 1 && !ChromaSubsampling{4, 4}.valid());
    EXPECT(metadata.density->x == 300 && metadata.density->y == 200 && metadata.density->per_inch);

    EXPECT(output_format("a.PNG") == FileFormat::png && output_format("a.jfif") == FileFormat::jpeg &&
           !output_format("a.txt"));
    EXPECT(plain_text("a\x1b") == "a\\x1b");
}

void check_pixels(const fs::path& scratch) {
    const Image<uint8_t> bytes = picture<uint8_t>(3, 1);
    const Image<uint16_t> words = picture<uint16_t>(4, 1);
    const fs::path png = scratch / "pixels.png";
    const std::string jpeg = (scratch / "pixels.jpg").string();

    EXPECT(save(words, png).empty());
    EXPECT(samples(load<uint16_t>(png)) == samples(words));
    expect_exactly("16 bits loaded as 8", samples(load<uint8_t>(png)));
    expect_within("16 bits loaded as floats", samples(load<float>(png, {})), 1e-6);
    EXPECT(save(bytes.view(), png, {}).empty());
    expect_exactly("8 bits loaded as 16", samples(load<uint16_t>(png.c_str())));
    EXPECT(save(picture<float>(2, 1), png).empty());
    expect_exactly("floats saved", samples(std::get<1>(load_photo(png).pixels)));

    // JPEG libraries differ a little.
    EXPECT(save(bytes, jpeg, {90, 1}).empty());
    expect_within("JPEG", samples(load<uint8_t>(jpeg)), 3);
    EXPECT(load_photo(jpeg).width() == 61 && load_photo(jpeg.c_str(), {3000, 1}).height() == 47);
    EXPECT(throws(ErrorCode::too_large, [&] { load_photo(jpeg, {100, 0}); }));
    EXPECT(throws(ErrorCode::file_access, [] { load_photo("no such file.png"); }));
}

void check_photos(const fs::path& scratch) {
    const fs::path path = scratch / "photo.png";
    Metadata linear;
    linear.png_colour_chunks = {{"gAMA", {0, 1, 0x86, 0xa0}}};
    const Photo made{picture<uint16_t>(3, 1), linear, {}};
    EXPECT(save(made, path).empty() && save(made, path.string(), {95, 0}).empty());

    Photo photo = load_photo(path);
    static_assert(std::is_same_v<decltype(photo.pixels), std::variant<Image<uint8_t>, Image<uint16_t>>>);
    EXPECT(photo.warnings.empty() && photo.channels() == 3 && !photo.has_alpha() && !photo.is_grey());
    EXPECT(std::visit(SamplesOf(), photo.pixels) == std::visit(SamplesOf(), made.pixels));

    photo.metadata.exif = exif_turned();
    const fs::path jpeg = scratch / "turned.jpg";
    save(photo, jpeg);
    EXPECT(load_photo(jpeg).metadata.orientation() == Orientation::rotate_clockwise &&
           load_photo(jpeg).width() == 61);
    EXPECT(load<uint8_t>(jpeg).width() == 47);
    make_upright(photo);
    make_upright(photo, 1);
    EXPECT(photo.width() == 47 && photo.height() == 61 &&
           photo.metadata.orientation() == Orientation::upright);
    expect_exactly("upright", std::visit(SamplesOf(), photo.pixels));

    EXPECT(!same_colour_space(photo.metadata, Metadata()) && convert_colour_space(photo, Metadata()).empty());
    EXPECT(same_colour_space(photo.metadata, {}) && convert_colour_space(photo, {}, 1).empty());
    // Little CMS does this, and its versions differ a little.
    expect_within("linear light to sRGB", std::visit(SamplesOf(), photo.pixels), 64);

    // Callers replace the pixels, and save the photo again.
    std::visit([](auto& pixels) { pixels = transpose(pixels); }, photo.pixels);
    EXPECT(save(photo, path).empty() && load_photo(path).width() == 61);
    photo.pixels = picture<uint8_t>(1, 2);
    save(photo, path);
    EXPECT(std::visit(SamplesOf(), load_photo(path).pixels) == samples(picture<uint8_t>(1, 2)));
}

void check_cubes(const fs::path& released, const fs::path& scratch) {
    const Image<uint8_t> photo = picture<uint8_t>(3, 1);
    const Look grid = load_cube(released / "grid.cube"),
               curves = load_cube((released / "curves.cube").string());
    EXPECT(grid.grid.size == 4 && grid.curves.empty() && curves.is_per_channel() &&
           curves.curves.at(2).values.size() == 16);
    expect_within("grid.cube's nodes", samples(View<const float>(grid.grid.nodes[0].data(), 64, 1, 3)), 1e-6);
    expect_within("grid.cube", samples(apply_look(photo, grid)));
    expect_exactly("curves.cube", samples(apply_look(photo, curves)));

    const fs::path path = scratch / "look.cube";
    EXPECT(save_cube(grid, path, {4, false, "a note"}).empty() && load_cube(path).grid.size == 4);
    EXPECT(save_cube(curves, path, {0, true}).empty() &&
           samples(apply_look(photo, load_cube(path))) == samples(apply_look(photo, curves)));
    EXPECT(save_cube(Look(), path).empty() && load_cube(path).grid.size == 33);
    EXPECT(parse_cube("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n", "negative")({0.25F, 0, 1}) == Colour{0.75F, 1, 0});
    EXPECT(throws(ErrorCode::file_format, [] { parse_cube("not a table", "text"); }));
}

}  // namespace

void check_files(const fs::path& released, const fs::path& scratch) {
    check_structs();
    check_pixels(scratch);
    check_photos(scratch);
    check_cubes(released, scratch);
}

}  // namespace released
