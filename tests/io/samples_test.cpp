// Files from cameras and other programs.

#include <bromide/cube.h>

#include "fixtures.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

Path sample(const std::string& name) {
    return Path(BROMIDE_SAMPLES_DIR) / name;
}

bool samples_absent() {
    const bool absent = !std::filesystem::exists(sample("png"));
    if (absent) {
        skip("the sample files are absent");
    }
    return absent;
}

}  // namespace

TEST_CASE("every sample loads without a warning, and is the same photo when saved") {
    if (samples_absent()) {
        return;
    }
    for (const char* kind : {"png", "jpeg", "photos"}) {
        for (const auto& entry : std::filesystem::directory_iterator(sample(kind))) {
            INFO(entry.path());
            const ScratchFolder folder;
            const Photo photo = load_photo(entry.path());
            CHECK(photo.warnings.empty());
            const bool loses_a_part = !photo.metadata.not_kept.empty() ||
                                      mentions(photo.metadata.xmp, "hdrgm:") ||
                                      mentions(photo.metadata.xmp, "HasExtendedXMP");
            CHECK(save(photo, folder.file("a.png")).empty() != loses_a_part);
            save(photo, folder.file("a.jpg"));
            const Photo png = load_photo(folder.file("a.png"));
            const Photo jpeg = load_photo(folder.file("a.jpg"));

            CHECK(largest_difference(load<uint16_t>(folder.file("a.png")), load<uint16_t>(entry.path())) ==
                  0);
            CHECK(png.pixels.index() == photo.pixels.index());
            CHECK((png.metadata.icc_profile == photo.metadata.icc_profile));
            CHECK(png.metadata.png_colour_chunks.size() == photo.metadata.png_colour_chunks.size());
            CHECK(png.metadata.exif.empty() == photo.metadata.exif.empty());
            CHECK(png.metadata.xmp.empty() == photo.metadata.xmp.empty());
            CHECK(png.metadata.iptc == photo.metadata.iptc);
            CHECK(jpeg.metadata.comments.size() ==
                  photo.metadata.comments.size() + photo.metadata.png_text_chunks.size());
            CHECK(jpeg.metadata.iptc == photo.metadata.iptc);
            CHECK(same_colour_space(jpeg.metadata, photo.metadata));
            CHECK(jpeg.metadata.orientation() == photo.metadata.orientation());
            CHECK_FALSE(contains(jpeg.metadata.exif, {0xff, 0xd8, 0xff}));
        }
    }
}

TEST_CASE("the further pictures of real files are named") {
    if (samples_absent()) {
        return;
    }
    for (const char* name : {"frozenpond.mpo", "paris_exif_xmp_icc_gainmap_bigendian.jpg"}) {
        CHECK(load_photo(sample("jpeg") / name).metadata.not_kept == Warnings{"a second picture (MPF)"});
    }
    CHECK(load_photo(sample("jpeg/Landscape_1.jpg")).metadata.not_kept.empty());
}

TEST_CASE("interlaced samples equal their plain twins") {
    if (samples_absent()) {
        return;
    }
    for (const std::string kind : {"0g01", "0g04", "0g16", "2c08", "2c16", "3p02", "4a08", "6a16"}) {
        CHECK(largest_difference(load<uint16_t>(sample("png/basi" + kind + ".png")),
                                 load<uint16_t>(sample("png/basn" + kind + ".png"))) == 0);
    }
}

TEST_CASE("the eight orientations of one picture load alike") {
    if (samples_absent()) {
        return;
    }
    const Image<uint8_t> upright = load<uint8_t>(sample("jpeg/orientation_1.jpg"));
    for (int orientation = 2; orientation <= 8; ++orientation) {
        const Path path = sample("jpeg/orientation_" + std::to_string(orientation) + ".jpg");
        CHECK(largest_difference(load<uint8_t>(path), upright) < 64);
    }
}

TEST_CASE("real profiles are told from sRGB") {
    if (samples_absent()) {
        return;
    }
    const auto is_srgb = [](const char* name) {
        return same_colour_space(load_photo(sample(name)).metadata, {});
    };
    CHECK(is_srgb("photos/forest_path.jpg"));
    CHECK(is_srgb("photos/cloudy_island.png"));
    for (const char* name :
         {"jpeg/rocket.jpg", "jpeg/sideways_bench.jpg", "jpeg/frame_size.mpo", "photos/room_16bit_hlg.png"}) {
        CHECK_FALSE(is_srgb(name));
    }
}

TEST_CASE("real profiles are converted") {
    if (samples_absent()) {
        return;
    }
    const auto check_in_srgb = [](const char* name, int x, int y, const Bytes& wanted) {
        Photo photo = load_photo(sample(name));
        CHECK(convert_colour_space(photo, {}).empty());
        const Image<uint8_t> pixel(std::get<0>(photo.pixels).region({x, y, 1, 1}), Device());
        CHECK(largest_difference(pixel, image_of(1, 1, 3, wanted)) <= 2);
    };
    // From Pillow's ImageCms. The stored samples are 53, 215, 67 and 41, 55, 90.
    check_in_srgb("jpeg/sideways_bench.jpg", 100, 120, {215, 67, 53});
    check_in_srgb("jpeg/rocket.jpg", 250, 100, {28, 52, 91});
}

TEST_CASE("other programs' .cube files give the colours that their rows say") {
    if (samples_absent()) {
        return;
    }
    const auto check = [](const std::string& name, const Colour& colour, const Colour& wanted) {
        const Colour got = load_cube(sample("cube/" + name + ".cube"))(colour);
        CAPTURE(name, got, wanted);
        CHECK(std::equal(got.begin(), got.end(), wanted.begin(),
                         [](float a, float b) { return std::abs(a - b) < 1e-4F; }));
    };
    check("iridas_1d", {0.5F, 1.5F, 0.25F}, {0.6F, 0.5F, 0.2F});
    check("iridas_3d", {0.5F, 1.2F, 0.3F}, {0.5F, 0.4F, 0.6F});
    check("Colour_Correct", {2 / 3.0F, 1 / 3.0F, 0}, {0.633333F, 0.316667F, 0});
    check("eotf_sRGB_3D", {-0.1F + 1.6F * 3 / 7, 0, 0}, {0.3021264F, 0.0044557F, 0.0148225F});
    check("resolve_1d3d", {2.2F, 2.2F, 3}, {0.8F, 0.8F, 1});
    check("LogC_Video", {0.4F, 0.4F, 0.4F}, {0.416809F, 0.417074F, 0.417255F});
}

TEST_CASE("the command gives one real photo another's distribution") {
    if (samples_absent()) {
        return;
    }
    const ScratchFolder folder;
    const Path reference = sample("photos/sunset_boats.jpg");
    const Outcome outcome =
        run_transfer(folder, {sample("photos/twilight_lake.jpg"), "-r", reference, "-o", "a.png"});
    REQUIRE(outcome.status == 0);
    CHECK(outcome.output.empty());

    const Histogram result = histogram(load<uint8_t>(folder.file("a.png")));
    const Histogram wanted = histogram(load<uint8_t>(reference));
    for (int channel = 0; channel < 3; ++channel) {
        double gap = 0;
        double levels_apart = 0;  // The earth mover's distance.
        for (int level = 0; level < 256; ++level) {
            gap += static_cast<double>(result.count(level, channel)) / result.total() -
                   static_cast<double>(wanted.count(level, channel)) / wanted.total();
            levels_apart += std::abs(gap);
        }
        CHECK(levels_apart < 3);
    }
}
