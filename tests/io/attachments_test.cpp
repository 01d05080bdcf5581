// What a file holds beside its picture, and a new file cannot, is named in one warning on saving.

#include "resaving.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

constexpr uint32_t stereo_view = 0x020002;
constexpr uint32_t large_preview = 0x010002;

Bytes mp4_video() {
    return joined(bytes_of({"\0\0\0\x18"
                            "ftypmp42",
                            12}),
                  samples_of(noise_image<uint8_t>(3000, 1, 1)));
}

/// What saving says was dropped. Loading, which loses nothing, must say nothing.
std::string dropped_from(const Bytes& file) {
    const Photo photo = decoded(file);
    CHECK(photo.warnings.empty());
    Resaving files;
    CHECK(files.resave(photo, "a.jpg").metadata.not_kept.empty());
    REQUIRE(files.warnings.size() <= 1);
    const std::string opening = files.file("a.jpg").string() + ": attached data was dropped: ";
    return files.warnings.empty() ? "" : files.warnings[0].substr(opening.size());
}

}  // namespace

TEST_CASE("whatever follows a JPEG is named, unless it is padding or a preview") {
    const JpegCoding coding = GENERATE(JpegCoding::baseline, JpegCoding::progressive);
    const Bytes jpeg = libjpeg_file(smooth_image(40, 24, 3), {coding});
    const Bytes stereo = joined(with_jpeg_picture_list(jpeg, {large_preview, stereo_view}), jpeg);
    CHECK(dropped_from(stereo) == "a second picture (MPF)");
    CHECK(dropped_from(joined(jpeg, jpeg)) == "a second picture");
    CHECK(dropped_from(joined(jpeg, mp4_video())) == "an MP4 video");
    CHECK(dropped_from(joined(stereo, mp4_video())) == "a second picture (MPF) and an MP4 video");
    CHECK(dropped_from(joined(jpeg, bytes_of("a maker's note"))) == "14 bytes after the picture");
    CHECK(dropped_from(joined(jpeg, Bytes(5'000'000, 'x'))) == "over 4 MB of data after the picture");

    CHECK(dropped_from(jpeg).empty());
    CHECK(dropped_from(joined(jpeg, Bytes(3000))).empty());
    CHECK(dropped_from(joined(with_jpeg_picture_list(jpeg, {large_preview}), jpeg)).empty());
    // An editor has kept the list, and left out the picture.
    CHECK(dropped_from(with_jpeg_picture_list(jpeg, {stereo_view})).empty());
}

TEST_CASE("a trailer in place of the end marker is not called damage") {
    const Bytes whole = libjpeg_file(smooth_image(40, 24, 3));
    const Bytes endless(whole.begin(), whole.end() - 2);
    // The decoder reads a few bytes ahead, so they are not seen as part of such a trailer.
    const auto [trailer, words] = GENERATE(
        table<Bytes, std::string>({{Bytes(300, 'x'), "bytes after the picture"},
                                   {joined(bytes_of("MotionPhoto_Data"), mp4_video()), "an MP4 video"},
                                   {libjpeg_file(smooth_image(8, 8, 3)), "a second picture"}}));
    const Bytes file = joined(endless, trailer);
    CHECK(mentions(dropped_from(file), words));
    CHECK(largest_difference(std::get<0>(decoded(file).pixels), std::get<0>(decoded(whole).pixels)) == 0);
}

TEST_CASE("a gain map's picture and its XMP share the one warning") {
    const Bytes jpeg = libjpeg_file(smooth_image(8, 8, 3));
    const Bytes first = with_jpeg_xmp(with_jpeg_picture_list(jpeg, {0}), xmp_packet(" hdrgm:Version='1'"));
    CHECK(mentions(dropped_from(joined(first, jpeg)), "(MPF) and what the XMP points to (a gain map"));
}

TEST_CASE("segments and chunks that a person would miss are named") {
    const Bytes jpeg = libjpeg_file(smooth_image(8, 8, 3));
    CHECK(dropped_from(with_jpeg_segment(jpeg, 0xeb, bytes_of("JP jumb c2pa"))) ==
          "Content Credentials (C2PA)");
    CHECK(mentions(dropped_from(with_jpeg_segment(jpeg, 0xe1, bytes_of({"FLIR\0\1", 6}))), "thermal"));
    const Bytes path = bytes_of({"Photoshop 3.0\0008BIM\7\xd0\0\0\0\0\0\2ab", 28});
    CHECK(dropped_from(with_jpeg_segment(jpeg, 0xed, path)) == "Photoshop's paths");

    CHECK(dropped_from(joined(png_file({}), mp4_video())) == "an MP4 video");
    PngRecipe recipe;
    recipe.before_pixels = {{"caBX", Bytes(9)}, {"bKGD", Bytes(6)}, {"prVt", Bytes(9)}};
    CHECK(dropped_from(png_file(recipe)) == "Content Credentials (C2PA)");
}
