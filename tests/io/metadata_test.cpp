// A photo that is loaded and saved is still the same photo.

#include <array>

#include "resaving.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

Metadata with_exif(const Bytes& exif) {
    Metadata metadata;
    metadata.exif = exif;
    return metadata;
}

PngChunk p3_chromaticities() {
    return {"cHRM", png_numbers({31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000})};
}

PngChunk hlg_code_points() {
    return {"cICP", {9, 18, 0, 1}};
}

}  // namespace

TEST_CASE_METHOD(Resaving, "each orientation turns the pixels as EXIF defines it") {
    const std::array<Bytes, 8> upright{{{1, 2, 3, 4, 5, 6},
                                        {3, 2, 1, 6, 5, 4},
                                        {6, 5, 4, 3, 2, 1},
                                        {4, 5, 6, 1, 2, 3},
                                        {1, 4, 2, 5, 3, 6},
                                        {4, 1, 5, 2, 6, 3},
                                        {6, 3, 5, 2, 4, 1},
                                        {3, 6, 2, 5, 1, 4}}};
    const int orientation = GENERATE(range(1, 9));
    const Bytes exif = exif_block({orientation, 3, 2, GENERATE(false, true)});
    write_file(file("a.png"), png_file({3, 2, 8, 0, {0, 1, 2, 3, 0, 4, 5, 6}, {}, {{"eXIf", exif}}}));
    const Image<uint8_t> image = load<uint8_t>(file("a.png"));
    CHECK(image.width() == (orientation < 5 ? 3 : 2));
    CHECK(samples_of(image) == upright[orientation - 1]);
}

TEST_CASE_METHOD(Resaving, "JPEG output keeps the orientation tag, and PNG output turns the pixels instead") {
    const int orientation = GENERATE(range(1, 9));
    const bool big_endian = GENERATE(false, true);
    const Bytes exif = exif_block({orientation, 150, 70, big_endian});
    const Photo photo = load_bytes(with_jpeg_exif(libjpeg_file(smooth_image(150, 70, 3)), exif));
    const Image<uint8_t> shown = load<uint8_t>(file("input"));

    CHECK(resave(photo, "a.jpg").metadata.exif == exif);
    CHECK(largest_difference(load<uint8_t>(file("a.jpg")), shown) <= 4);

    const Photo png = resave(photo, "a.png");
    CHECK(png.metadata.exif == exif_block({1, shown.width(), shown.height(), big_endian}));
    CHECK(largest_difference(std::get<0>(png.pixels), shown) == 0);
}

TEST_CASE("a quarter turn moves every pixel, and exchanges the axes in the metadata") {
    const Image<uint16_t> stored = noise_image<uint16_t>(131, 67, 3);
    Photo photo{stored.to(Device()), with_exif(exif_block({6})), {}};
    photo.metadata.subsampling = {2, 1};
    photo.metadata.density = {300, 150, true};
    make_upright(photo);

    Image<uint16_t> expected(67, 131, 3);
    for (int y = 0; y < 67; ++y) {
        for (int x = 0; x < 131; ++x) {
            std::copy_n(&stored(x, y), 3, &expected(66 - y, x));
        }
    }
    CHECK(largest_difference(std::get<1>(photo.pixels), expected) == 0);
    CHECK(photo.metadata.orientation() == Orientation::upright);
    CHECK(photo.metadata.subsampling.y == 2);
    CHECK(photo.metadata.density->x == 150);
}

TEST_CASE_METHOD(Resaving, "the thumbnail goes, and every other byte of the EXIF stays where it was") {
    ExifRecipe recipe{1, 8, 4, GENERATE(false, true), true, GENERATE(false, true)};
    const Photo photo = photo_with(with_exif(exif_block(recipe)));
    recipe.has_thumbnail = false;
    CHECK(resave(photo, "a.jpg").metadata.exif == exif_block(recipe));
    CHECK(resave(photo, "a.png").metadata.exif == exif_block(recipe));
}

TEST_CASE_METHOD(Resaving, "damaged EXIF does not stop a save, or turn the picture twice") {
    const Bytes whole = exif_block({6, 8, 4, false, true});
    for (std::size_t at = 0; at < whole.size(); ++at) {
        Bytes spoilt = whole;
        spoilt[at] = 0xff;
        for (const Bytes& exif : {spoilt, Bytes(whole.begin(), whole.begin() + at)}) {
            const Photo photo = photo_with(with_exif(exif));
            const Photo png = resave(photo, "a.png");
            CHECK(png.width() == (photo.metadata.orientation() == Orientation::upright ? 8 : 4));
            CHECK(png.metadata.orientation() == Orientation::upright);
            std::filesystem::remove(file("a.png"));
        }
    }
}

TEST_CASE_METHOD(Resaving, "EXIF too large for JPEG is dropped, and the picture stays the same way up") {
    Photo photo = photo_with(with_exif(exif_block({6})));
    photo.metadata.exif.resize(65527);
    CHECK(resave(photo, "a.jpg").metadata.exif.size() == 65527);
    photo.metadata.exif.resize(65528);
    CHECK(resave(photo, "a.jpg").width() == 4);
    CHECK(warns_only_of(warnings, "EXIF"));
}

TEST_CASE_METHOD(Resaving, "pointers to further images are not carried over") {
    const std::string xmp =
        xmp_packet(" xmlns:hdrgm='urn:a' hdrgm:Version = \"1>'\"",
                   "<Container:Directory><a b='/'><a/></a></Container:Directory><GDepth:Far/>");
    const Bytes jpeg =
        with_jpeg_segment(libjpeg_file(smooth_image(8, 8, 3)), 0xe2, bytes_of({"MPF\0II*\0", 8}));
    const Photo back = resave(load_bytes(with_jpeg_xmp(jpeg, xmp)), "a.jpg");
    CHECK(back.metadata.exif.empty());
    CHECK(back.metadata.xmp == xmp_packet());
    CHECK(warns_only_of(warnings, "gain map"));
    CHECK_FALSE(contains(read_file(file("a.jpg")), bytes_of("MPF")));
}

TEST_CASE_METHOD(Resaving, "XMP is kept, less its thumbnail, and less its orientation once that is untrue") {
    const std::string turned = xmp_packet(" tiff:Orientation='6'");
    PngRecipe recipe;
    recipe.before_pixels = {
        {"iTXt", bytes_of({"Title\0\0\0\0\0other", 15})},
        xmp_chunk(xmp_packet(" tiff:Orientation='6'", "<xmp:Thumbnails>old</xmp:Thumbnails>"))};
    Photo photo = load_bytes(png_file(recipe));
    CHECK(resave(resave(photo, "a.jpg"), "a.png").metadata.xmp == turned);
    CHECK(contains(read_file(file("a.png")), png_chunk(xmp_chunk(turned))));
    photo.metadata.exif = exif_block({6});
    CHECK(resave(photo, "a.jpg").metadata.xmp == turned);
    CHECK(resave(photo, "a.png").metadata.xmp == xmp_packet());
    CHECK(warnings.empty());
}

TEST_CASE_METHOD(Resaving, "XMP is found in any text chunk, and outlasts the damage of another") {
    const std::string xmp = xmp_packet();
    PngRecipe recipe;
    for (const PngChunk& chunk : {xmp_chunk(xmp), xmp_chunk(xmp, "iTXt", true), xmp_chunk(xmp, "tEXt"),
                                  xmp_chunk(xmp, "zTXt", true)}) {
        recipe.after_pixels = {chunk};
        const Photo photo = load_bytes(png_file(recipe));
        CHECK(photo.metadata.xmp == xmp);
        CHECK(photo.warnings.empty());
    }

    recipe.before_pixels = {{"iTXt", bytes_of({"Title\0\0\0\0\0other", 15})}};
    recipe.after_pixels = {xmp_chunk(xmp)};
    Bytes png = png_file(recipe);
    png[first_png_chunk_data] ^= 1;
    const Photo photo = load_bytes(png);
    CHECK(photo.metadata.xmp == xmp);
    CHECK(warns_only_of(photo.warnings, "iTXt chunk is damaged"));
}

TEST_CASE_METHOD(Resaving, "zeros after XMP are left out") {
    const Photo photo =
        load_bytes(with_jpeg_xmp(libjpeg_file(smooth_image(8, 8, 3)), xmp_packet() + std::string(2, '\0')));
    CHECK(resave(photo, GENERATE("a.png", "a.jpg")).metadata.xmp == xmp_packet());
    CHECK(warnings.empty());
}

TEST_CASE_METHOD(Resaving, "XMP that is damaged, or too large for the format, is dropped with a warning") {
    Photo photo = photo_with({});
    for (const char* damaged :
         {"hdrgm:Version", "<a><b></a>", "</a><a>", "<a b='>", "<a/><!--", "<a GImage:b='1''><c/>'></a>"}) {
        photo.metadata.xmp = damaged;
        CHECK(resave(photo, "a.png").metadata.xmp.empty());
        CHECK(warns_only_of(warnings, "XMP is damaged"));
    }
    photo.metadata.xmp = "<?xpacket?><xmp:Thumbnails/>";
    CHECK(resave(photo, "a.png").metadata.xmp.empty());

    photo.metadata.xmp = xmp_packet();
    photo.metadata.xmp.resize(65504, ' ');
    CHECK(resave(photo, "a.jpg").metadata.xmp.size() == 65504);
    photo.metadata.xmp += ' ';
    CHECK(resave(photo, "a.jpg").metadata.xmp.empty());
    CHECK(warns_only_of(warnings, "64 KiB of XMP"));

    PngRecipe recipe;
    photo.metadata.xmp.resize(9'000'000, ' ');
    recipe.before_pixels = {xmp_chunk(photo.metadata.xmp)};
    CHECK(warns_only_of(load_bytes(png_file(recipe)).warnings, "iTXt"));
}

TEST_CASE_METHOD(Resaving, "IPTC passes between JPEG and PNG, without Photoshop's thumbnail") {
    const Bytes jpeg = libjpeg_file(smooth_image(8, 8, 3));
    const Bytes iptc = iptc_caption(GENERATE("A caption", "Caption!"));
    Photo photo = load_bytes(with_jpeg_iptc(jpeg, iptc));
    CHECK(resave(photo, "a.jpg").metadata.iptc == iptc);
    CHECK_FALSE(contains(read_file(file("a.jpg")), bytes_of("old thumb")));
    CHECK(resave(resave(photo, "a.png"), "b.jpg").metadata.iptc == iptc);
    CHECK(warnings.empty());

    photo.metadata.iptc.resize(65506);
    CHECK(resave(photo, "a.jpg").metadata.iptc.size() == 65506);
    photo.metadata.iptc.resize(65507);
    CHECK(resave(photo, "a.jpg").metadata.iptc.empty());
    CHECK(warns_only_of(warnings, "64 KiB of IPTC"));
    CHECK(load_bytes(with_jpeg_iptc(jpeg, iptc_caption(""))).metadata.iptc.empty());
}

TEST_CASE_METHOD(Resaving, "a camera's Adobe RGB JPEG, which has no profile, gets one") {
    const Bytes jpeg = libjpeg_file(smooth_image(8, 8, 3));
    CHECK(load_bytes(with_jpeg_exif(jpeg, camera_exif_block("R98"))).metadata.icc_profile.empty());
    Photo green{image_of<uint8_t>(1, 1, 3, {0, 255, 0}), {}, {}};
    convert_colour_space(green, load_bytes(with_jpeg_exif(jpeg, camera_exif_block("R03"))).metadata);
    CHECK(largest_difference(std::get<0>(green.pixels), image_of<uint8_t>(1, 1, 3, {144, 255, 60})) <= 1);
}

TEST_CASE_METHOD(Resaving, "a camera's Adobe RGB JPEG stays sRGB once it is converted") {
    Photo photo = load_bytes(with_jpeg_exif(libjpeg_file(smooth_image(8, 8, 3)), camera_exif_block("R03")));
    convert_colour_space(photo, {});
    CHECK(same_colour_space(resave(photo, "a.jpg").metadata, {}));
}

TEST_CASE_METHOD(Resaving, "a chunk with a wrong checksum, or senseless colours, is ignored") {
    PngRecipe recipe;
    recipe.before_pixels = {gamma_chunk(1)};
    Bytes png = png_file(recipe);
    png[first_png_chunk_data + 2] ^= 1;
    const Photo photo = load_bytes(png);
    CHECK(photo.metadata.png_colour_chunks.empty());
    CHECK(warns_only_of(photo.warnings, "gAMA chunk is damaged"));

    const PngChunk dark_white{"cHRM", png_numbers({31270, 0, 68000, 32000, 26500, 69000, 15000, 6000})};
    CHECK(resave(photo_with(with_chunks({gamma_chunk(1e5), dark_white})), "a.jpg")
              .metadata.icc_profile.empty());
}

TEST_CASE_METHOD(Resaving, "the profile and the density pass from JPEG to PNG and back") {
    Photo photo = photo_with(with_profile(display_p3_profile()));
    photo.metadata.density = {300, 240, true};
    const Photo back = resave(resave(resave(photo, "a.jpg"), "b.png"), "c.jpg");
    CHECK(back.metadata.icc_profile == photo.metadata.icc_profile);
    REQUIRE(back.metadata.density);
    CHECK(back.metadata.density->x == 300);
    CHECK(back.metadata.density->y == 240);
    CHECK(back.metadata.density->per_inch);
}

TEST_CASE_METHOD(Resaving, "a profile may span several JPEG segments") {
    const Bytes large = samples_of(noise_image<uint8_t>(200'000, 1, 1));
    CHECK((resave(photo_with(with_profile(large)), "a.jpg").metadata.icc_profile == large));
}

TEST_CASE_METHOD(Resaving, "a padded profile goes into a PNG without its padding") {
    const Bytes profile = display_p3_profile();
    Bytes padded = profile;
    padded.resize(padded.size() + 6);
    CHECK(resave(photo_with(with_profile(padded)), "a.png").metadata.icc_profile == profile);
}

TEST_CASE_METHOD(Resaving, "a profile that PNG forbids is dropped with a warning") {
    CHECK(resave(photo_with(with_profile(srgb_profile()), 1), "a.png").metadata.icc_profile.empty());
    CHECK(warns_only_of(warnings, "profile"));

    PngRecipe recipe;
    recipe.before_pixels = {{"iCCP", Bytes(100, 'x')}};
    CHECK(warns_only_of(load_bytes(png_file(recipe)).warnings, "profile"));
}

TEST_CASE_METHOD(Resaving,
                 "a PNG gets no block that is too large to be read back, and a warning gives its size") {
    // Noise makes the compressed profile larger than the profile.
    const auto profile_of_size = [](uint32_t size) {
        Bytes profile = display_p3_profile();
        const int padding = static_cast<int>(size - profile.size());
        profile = joined(profile, samples_of(noise_image<uint8_t>(padding, 1, 1)));
        std::copy_n(png_numbers({size}).begin(), 4, profile.begin());
        return profile;
    };
    const Photo jpeg = resave(photo_with(with_profile(profile_of_size(15'000'000))), "a.jpg");
    CHECK(jpeg.metadata.icc_profile.size() == 15'000'000);
    CHECK(resave(jpeg, "a.png").warnings.empty());
    CHECK(warns_only_of(warnings, "the colour profile takes 15 MB"));

    for (const uint32_t size : {7'900'000, 8'000'000}) {
        const Photo png = resave(photo_with(with_profile(profile_of_size(size))), "a.png");
        CHECK(png.warnings.empty());
        CHECK(png.metadata.icc_profile.size() == (size < 8'000'000 ? size : 0));
        CHECK(warnings.size() == (size < 8'000'000 ? 0 : 1));
    }

    Photo photo = photo_with(with_exif(exif_block({})));
    photo.metadata.exif.resize(8'100'000);
    CHECK(resave(photo, "a.png").warnings.empty());
    CHECK(warns_only_of(warnings, "the EXIF takes 8.1 MB"));
    photo.metadata.exif.resize(7'900'000);
    CHECK(resave(photo, "a.png").metadata.exif.size() == 7'900'000);
}

TEST_CASE_METHOD(Resaving, "PNG colour chunks are copied, none is invented, and none changes the samples") {
    PngRecipe recipe;
    recipe.before_pixels =
        GENERATE(std::vector<PngChunk>{{"sRGB", {1}}},
                 std::vector<PngChunk>{gamma_chunk(1), p3_chromaticities(), hlg_code_points()});
    const Photo photo = resave(load_bytes(png_file(recipe)), "a.png");
    CHECK(samples_of(std::get<0>(photo.pixels)) == Bytes{10, 20, 30});
    CHECK(photo.metadata.png_colour_chunks.size() == recipe.before_pixels.size());
    for (const PngChunk& chunk : recipe.before_pixels) {
        CHECK(contains(read_file(file("a.png")), png_chunk(chunk)));
    }
}

TEST_CASE_METHOD(Resaving, "PNG colour chunks become a profile in a JPEG, where they can") {
    const Photo p3 = resave(photo_with(with_chunks({gamma_chunk(2.2), p3_chromaticities()})), "a.jpg");
    CHECK(same_colour_space(p3.metadata, with_profile(display_p3_profile())));

    const Metadata linear = with_chunks({gamma_chunk(1)});
    const Photo grey = resave(photo_with(linear, 1), "a.jpg");
    CHECK(contains(grey.metadata.icc_profile, bytes_of("GRAY")));
    CHECK(same_colour_space(grey.metadata, linear));

    CHECK(resave(photo_with(with_chunks({gamma_chunk(2.2)})), "a.jpg").metadata.icc_profile.empty());
    CHECK(warnings.empty());

    const Photo coded = resave(photo_with(with_chunks({{"cICP", {12, 4, 0, 1}}})), "a.jpg");
    CHECK(same_colour_space(coded.metadata, p3.metadata));
    CHECK(warnings.empty());

    resave(photo_with(with_chunks({hlg_code_points()})), "a.jpg");
    CHECK(warns_only_of(warnings, "cICP"));
}

TEST_CASE_METHOD(Resaving, "an animated PNG gives its first picture and a warning") {
    PngRecipe recipe;
    recipe.before_pixels = {{"acTL", png_numbers({2, 0})}};
    CHECK(warns_only_of(load_bytes(png_file(recipe)).warnings, "animation"));
}

TEST_CASE("colour spaces are compared by meaning") {
    const Metadata untagged;
    for (const Metadata& srgb :
         {with_profile(srgb_profile()), with_profile(bytes_of("unusable")), with_chunks({gamma_chunk(2.2)}),
          with_chunks({{"sRGB", {0}}, gamma_chunk(1)}), with_chunks({{"cICP", {1, 13, 0, 1}}})}) {
        CHECK(same_colour_space(srgb, untagged));
    }
    for (const Metadata& other : {with_profile(display_p3_profile()), with_chunks({gamma_chunk(1.8)}),
                                  with_chunks({p3_chromaticities()}), with_chunks({hlg_code_points()})}) {
        CHECK_FALSE(same_colour_space(other, untagged));
        CHECK_FALSE(same_colour_space(with_profile(srgb_profile()), other));
        CHECK(same_colour_space(other, other));
    }
}
