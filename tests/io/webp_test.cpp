// WebP files. webp_readers_test.py has those that Pillow writes and reads.

#include "resaving.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

namespace {

Bytes webp_of(const Photo& photo, const SaveOptions& options = {}) {
    Bytes file;
    encode_photo(photo, FileFormat::webp, file, "a", options);
    return file;
}

Metadata lossy() {
    Metadata metadata;
    metadata.is_lossy = true;
    return metadata;
}

const Image<uint8_t>& pixels_of(const Photo& photo) {
    return std::get<Image<uint8_t>>(photo.pixels);
}

std::string little_endian(std::size_t number, int size) {
    std::string bytes;
    for (int i = 0; i < size; ++i) {
        bytes += static_cast<char>(number >> (8 * i));
    }
    return bytes;
}

std::string chunk(const std::string& name, const std::string& data) {
    return name + little_endian(data.size(), 4) + data + std::string(data.size() % 2, '\0');
}

std::string size_fields(int width, int height) {
    return little_endian(width - 1, 3) + little_endian(height - 1, 3);
}

/// The one chunk of a lossless file with no metadata.
std::string pixel_chunk(const Image<uint8_t>& pixels) {
    const Bytes file = webp_of({Image<uint8_t>(pixels.view(), Device()), {}, {}});
    return {file.begin() + 12, file.end()};
}

Bytes extended_file(int flags, int width, int height, const std::string& chunks) {
    return bytes_of(
        chunk("RIFF", "WEBP" + chunk("VP8X", little_endian(flags, 4) + size_fields(width, height)) + chunks));
}

/// Two frames of these pixels, at (4, 2) on the canvas.
Bytes animation(const Image<uint8_t>& pixels, int width, int height) {
    const std::string frame = chunk("ANMF", little_endian(2, 3) + little_endian(1, 3) +
                                                size_fields(pixels.width(), pixels.height()) +
                                                little_endian(100, 4) + pixel_chunk(pixels));
    return extended_file(0x02, width, height, chunk("ANIM", std::string(6, '\xff')) + frame + frame);
}

}  // namespace

TEST_CASE_METHOD(Resaving, "a lossless WebP keeps every sample, under transparent pixels too") {
    Image<uint8_t> pixels = noise_image<uint8_t>(37, 21, GENERATE(3, 4));
    for (int x = 0; x < pixels.width(); ++x) {
        pixels(x, 3, pixels.channels() - 1) = 0;
    }
    const Photo photo{std::move(pixels), {}, {}};
    const Photo back = resave(photo, "a.webp");
    CHECK(warnings.empty());
    CHECK_FALSE(back.metadata.is_lossy);
    CHECK(largest_difference(pixels_of(back), pixels_of(photo)) == 0);
}

TEST_CASE_METHOD(Resaving, "a lossy source gives a lossy WebP, of the quality asked for, with exact alpha") {
    CHECK(resave(decoded(libjpeg_file(smooth_image(8, 8, 3))), "a.webp").metadata.is_lossy);
    const Photo photo{smooth_image(120, 90, 4), lossy(), {}};
    const Photo back = resave(photo, "a.webp");
    CHECK(back.metadata.is_lossy);
    CHECK(largest_difference(pixels_of(back), pixels_of(photo)) <= 8);
    for (int x = 0; x < photo.width(); ++x) {
        CHECK(pixels_of(back)(x, 40, 3) == pixels_of(photo)(x, 40, 3));
    }
    CHECK(webp_of(photo, {30}).size() < webp_of(photo, {95}).size());
}

TEST_CASE("a WebP's bytes do not depend on the threads") {
    Image<uint8_t> few_colours = noise_image<uint8_t>(530, 200, 1);
    const Photo photo{GENERATE(true, false) ? smooth_image(530, 200, 4) : std::move(few_colours),
                      GENERATE(Metadata(), lossy()),
                      {}};
    CHECK((webp_of(photo, {90, 1}) == webp_of(photo, {90, 4})));
}

TEST_CASE_METHOD(Resaving, "a WebP keeps the profile, EXIF and XMP, and is written upright") {
    Photo photo = photo_with(with_profile(display_p3_profile()));
    photo.metadata.exif = exif_block({6, 8, 4});
    photo.metadata.xmp = xmp_packet();
    const Photo back = resave(photo, "a.webp");
    CHECK(warnings.empty());
    CHECK(back.metadata.icc_profile == photo.metadata.icc_profile);
    CHECK(back.metadata.exif == exif_block({1, 4, 8}));
    CHECK(back.metadata.xmp == xmp_packet());
    make_upright(photo);
    CHECK(largest_difference(pixels_of(back), pixels_of(photo)) == 0);
}

TEST_CASE_METHOD(Resaving, "grey becomes RGB in a WebP, under an RGB profile with the same tones") {
    Photo photo = photo_with(with_chunks({gamma_chunk(1.4)}), 1);
    if (GENERATE(false, true)) {
        photo = resave(photo, "a.jpg");
        REQUIRE(contains(photo.metadata.icc_profile, bytes_of("GRAY")));
        photo.metadata.is_lossy = false;
    }
    const Photo back = resave(photo, "a.webp");
    CHECK(warnings.empty());
    REQUIRE(back.channels() == 3);
    CHECK(pixels_of(back)(5, 2, 2) == pixels_of(photo)(5, 2));
    CHECK(contains(back.metadata.icc_profile, bytes_of("RGB XYZ ")));
    CHECK(same_colour_space(back.metadata, photo.metadata));
    CHECK_FALSE(same_colour_space(back.metadata, {}));
}

TEST_CASE_METHOD(Resaving, "what a WebP cannot hold is named") {
    resave({noise_image<uint16_t>(4, 4, 3), {}, {}}, "a.webp");
    CHECK(warns_only_of(warnings, "the depth was reduced"));
    resave(photo_with(with_chunks({{"cICP", {9, 16, 0, 1}}})), "a.webp");
    CHECK(warns_only_of(warnings, "cICP"));

    Photo photo = photo_with({});
    photo.metadata.density = {72, 72, true};
    resave(photo, "a.webp");
    CHECK(warnings.empty());
    photo.metadata.density = {300, 300, true};
    photo.metadata.iptc = iptc_caption("a");
    photo.metadata.comments = {"b"};
    photo.metadata.png_text_chunks = {text_chunk("c", "d")};
    resave(photo, "a.webp");
    CHECK(warns_only_of(warnings, "IPTC, comments, PNG's texts and the pixel density"));
}

TEST_CASE("a WebP's EXIF may have JPEG's prefix, and its attachments are listed") {
    const Bytes exif = exif_block({3});
    const std::string chunks =
        pixel_chunk(smooth_image(8, 4, 3)) +
        chunk("EXIF", std::string("Exif\0\0", 6) + std::string(exif.begin(), exif.end())) +
        chunk("C2PA", "signed");
    const Metadata metadata = decoded(joined(extended_file(0x08, 8, 4, chunks), bytes_of("tail"))).metadata;
    CHECK(metadata.exif == exif);
    CHECK(metadata.not_kept ==
          std::vector<std::string>{"Content Credentials (C2PA)", "4 bytes after the picture"});
}

TEST_CASE("an animated WebP gives its first frame, on a transparent canvas") {
    const Image<uint8_t> frame = noise_image<uint8_t>(5, 3, 3);
    Image<uint8_t> expected(9, 5, 4);
    for (int i = 0; i < 5 * 3 * 4; ++i) {
        const int x = i / 4 % 5, y = i / 20, c = i % 4;
        expected(4 + x, 2 + y, c) = c == 3 ? 255 : frame(x, y, c);
    }
    const Photo photo = decoded(animation(frame, 9, 5));
    CHECK(warns_only_of(photo.warnings, "only the first picture"));
    CHECK(largest_difference(pixels_of(photo), expected) == 0);
    check_error(ErrorCode::file_format, "header is damaged", [&] { decoded(animation(frame, 8, 5)); });
    check_error(ErrorCode::too_large, "60000 x 60000", [&] { decoded(animation(frame, 60000, 60000)); });
}

TEST_CASE("a WebP that is cut short, damaged or too large is refused") {
    Bytes file = webp_of({noise_image<uint8_t>(12, 12, 3), GENERATE(Metadata(), lossy()), {}});
    for (std::size_t size = 1; size < file.size(); size += 7) {
        check_error(ErrorCode::file_format, "truncated", [&] { decode_photo(file.data(), size, "a"); });
    }
    std::fill(file.begin() + 30, file.end(), 0xff);
    check_error(ErrorCode::file_format, "damaged", [&] { decoded(file); });
    CHECK(decoded(webp_of({Image<uint8_t>(16383, 1), {}, {}})).width() == 16383);
    check_error(ErrorCode::too_large, "1 x 16384 pixels is over WebP's limit", [] {
        webp_of({Image<uint8_t>(1, 16384), {}, {}});
    });
}

TEST_CASE_METHOD(Resaving, "the WebP samples load, and keep their kind of compression") {
    const Path folder = Path(BROMIDE_SAMPLES_DIR) / "webp";
    if (!std::filesystem::exists(folder)) {
        WARN("the sample files are absent");
        return;
    }
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        INFO(name);
        const Photo photo = load_photo(entry.path());
        CHECK(photo.warnings.empty() != mentions(name, "animated"));
        CHECK(photo.has_alpha() == mentions(name, "alpha"));
        const Photo back = resave(photo, "a.webp");
        CHECK(warnings.empty());
        CHECK(back.metadata.is_lossy != mentions(name, "lossless"));
        CHECK(back.metadata.icc_profile == photo.metadata.icc_profile);
        CHECK((back.metadata.is_lossy || largest_difference(pixels_of(back), pixels_of(photo)) == 0));
    }
}
