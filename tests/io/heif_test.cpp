// HEIC and AVIF files, which libavif's avifenc and libheif's heif-enc make from known pixels.

#include <sys/stat.h>

#include <thread>

#include "resaving.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

namespace {

constexpr int width = 160, height = 128;  // A grid's tiles must have 64 pixels a side.

bool encoders_absent() {
    static const bool absent = run_program("avifenc", ScratchFolder(), {"--version"}).status != 0 ||
                               run_program("heif-enc", ScratchFolder(), {"--help"}).status != 0;
    if (absent) {
        skip("avifenc or heif-enc is not installed");
    }
    return absent;
}

struct Encoders : ScratchFolder {
    /// The options may name in.png again, for a second picture.
    Bytes encode(const std::string& command, const std::string& output, ConstPixelView pixels) const {
        save(pixels, file("in.png"));
        const Outcome outcome = run_program("sh", *this, {"-c", command + " in.png -o " + output});
        INFO(outcome.output);
        REQUIRE(outcome.status == 0);
        return read_file(file(output));
    }

    Bytes avif(const std::string& options, ConstPixelView pixels = smooth_image(width, height, 3)) const {
        return encode("avifenc --speed 10 " + options, "a.avif", pixels);
    }

    /// With no loss but that of the colour matrix.
    Bytes fine_avif(const std::string& options, ConstPixelView pixels) const {
        return avif("--min 0 --max 0 " + options, pixels);
    }

    Bytes heic(const std::string& options, ConstPixelView pixels = smooth_image(width, height, 3)) const {
        return encode("heif-enc -q 90 -p preset=ultrafast " + options, "a.heic", pixels);
    }
};

/// In levels of 8 bits.
double largest_error(const Photo& photo, ConstPixelView expected) {
    const auto in_16_bits = [](ConstPixelView pixels) {
        Image<uint16_t> image(pixels.width(), pixels.height(), pixels.format().channel_count());
        convert(pixels, image);
        return image;
    };
    return largest_difference(in_16_bits(photo.view()), in_16_bits(expected)) / 257;
}

/// Overwrites bytes, from `offset` after the first place that has this text.
Bytes patched(Bytes file, const std::string& text, int offset, const Bytes& bytes) {
    const auto place = std::search(file.begin(), file.end(), text.begin(), text.end());
    REQUIRE(place != file.end());
    std::copy(bytes.begin(), bytes.end(), place + offset);
    return file;
}

}  // namespace

TEST_CASE_METHOD(Encoders, "an AVIF's depth, matrix, range, channels and grid are undone") {
    if (encoders_absent()) {
        return;
    }
    const auto [options, channels, tolerance] = GENERATE(table<std::string, int, double>({
        {"--cicp 1/13/6", 3, 1},
        {"--cicp 1/13/1 --range limited", 3, 2},
        {"--cicp 1/13/9 --range limited --depth 10", 4, 1},
        {"--cicp 1/13/1 --depth 12", 3, 0.2},
        {"--yuv 420", 3, 4},
        {"--yuv 400", 1, 0},
        {"--yuv 400 --range limited --depth 10", 2, 0.3},
        {"--premultiply --depth 12", 4, 1},
        {"--grid 2x2 --cicp 1/13/1 --range limited", 4, 2},
    }));
    CAPTURE(options);
    const Image<uint8_t> pixels = smooth_image(width, height, channels);
    const Photo photo = decoded(fine_avif(options, pixels));
    CHECK(std::holds_alternative<Image<uint16_t>>(photo.pixels) == mentions(options, "depth"));
    CHECK(largest_error(photo, pixels) <= tolerance);
    CHECK(photo.metadata.is_lossy);
    CHECK(photo.warnings.empty());
    CHECK(photo.metadata.not_kept.empty());
}

TEST_CASE_METHOD(Encoders, "a deep AVIF reaches black and white, and a lossless one is known as such") {
    if (encoders_absent()) {
        return;
    }
    const Image<uint8_t> extremes = image_of<uint8_t>(2, 1, 3, {0, 0, 0, 255, 255, 255});
    CHECK(largest_error(decoded(fine_avif("--depth 10", extremes)), extremes) == 0);
    const Image<uint8_t> noise = noise_image<uint8_t>(33, 17, 4);
    const Photo photo = decoded(avif("--lossless", noise));
    CHECK(largest_error(photo, noise) == 0);
    CHECK_FALSE(photo.metadata.is_lossy);
}

TEST_CASE_METHOD(Encoders, "an AVIF is cropped and turned once, with its alpha, and its tags say so") {
    if (encoders_absent()) {
        return;
    }
    using O = Orientation;
    const auto [options, orientation] = GENERATE(table<std::string, O>({
        {"--irot 1", O::rotate_anticlockwise},
        {"--irot 2", O::rotate_180},
        {"--imir 0", O::mirror_top_bottom},
        {"--irot 3 --imir 1", O::transpose},
    }));
    CAPTURE(options);
    write_file(file("exif"), exif_block({static_cast<int>(orientation), width, height}));
    write_file(file("xmp"), bytes_of(xmp_packet(" tiff:Orientation=\"6\"")));
    const Image<uint8_t> pixels = smooth_image(width, height, 4);
    const Photo photo =
        decoded(fine_avif("--depth 10 --exif exif --xmp xmp --crop 10,20,101,60 " + options, pixels));
    CHECK(largest_error(photo, reoriented(ConstPixelView(pixels).region({10, 20, 101, 60}), orientation)) <=
          0.5);
    CHECK(photo.metadata.exif == exif_block({1, photo.width(), photo.height()}));
    CHECK(mentions(photo.metadata.xmp, "Rating"));
    CHECK_FALSE(mentions(photo.metadata.xmp, "Orientation"));
}

TEST_CASE_METHOD(Encoders, "an AVIF's colour boxes give its colour space") {
    if (encoders_absent()) {
        return;
    }
    for (const std::string codes : {"2/2/6", "1/13/6", "1/1/1"}) {
        const Metadata metadata = decoded(avif("--cicp " + codes)).metadata;
        CHECK((metadata.png_colour_chunks.empty() && metadata.icc_profile.empty()));
    }
    const Metadata p3 = decoded(avif("--cicp 12/1/6")).metadata;
    CHECK(p3.png_colour_chunks.at(0).data == Bytes{12, 13, 0, 1});
    CHECK(same_colour_space(with_profile(p3.icc_profile), colour_space_named("display-p3")));

    write_file(file("icc"), display_p3_profile());
    const Metadata profiled = decoded(avif("--icc icc --cicp 9/8/6")).metadata;
    CHECK(profiled.icc_profile == read_file(file("icc")));
    CHECK(profiled.png_colour_chunks.empty());

    const Photo hdr = decoded(avif("--cicp 9/18/9 --depth 10"));
    CHECK(warns_only_of(hdr.warnings, "HDR (HLG)"));
    CHECK(hdr.metadata.png_colour_chunks.at(0).data == Bytes{9, 18, 0, 1});
    CHECK(warns_only_of(decoded(avif("--cicp 1/13/8 --depth 10")).warnings, "colour matrix 8"));
}

TEST_CASE_METHOD(Encoders, "a HEIC loads, from a pipe too, but cannot be written") {
    if (encoders_absent()) {
        return;
    }
    const Image<uint8_t> pixels = smooth_image(width, height, GENERATE(1, 4));
    const Bytes bytes = heic("", pixels);
    CHECK(format_of(bytes.data(), 16) == FileFormat::heic);
    REQUIRE(mkfifo(file("pipe").c_str(), 0600) == 0);
    std::thread writer([&] { write_file(file("pipe"), bytes); });
    const Photo photo = load_photo(file("pipe"));
    writer.join();
    CHECK(largest_error(photo, pixels) <= 6);
    check_error(ErrorCode::file_format, "HEIC can be read, but not written",
                [&] { save(photo, file("b.heic")); });
}

TEST_CASE_METHOD(Encoders, "whatever else a HEIC or AVIF holds is named") {
    if (encoders_absent()) {
        return;
    }
    using Words = std::vector<std::string>;
    CHECK(decoded(heic("in.png")).metadata.not_kept == Words{"a second picture"});
    CHECK(decoded(heic("--thumb 64")).metadata.not_kept.empty());
    CHECK(warns_only_of(decoded(avif("in.png")).warnings, "only the first picture"));
    const Bytes with_alpha = avif("", smooth_image(width, height, 4));
    const auto not_kept = [&](const std::string& purpose) {
        return decoded(patched(with_alpha, "auxiliary:alpha", 0, bytes_of(purpose))).metadata.not_kept;
    };
    CHECK(not_kept("auxiliary:depth") == Words{"a depth map"});
    CHECK(not_kept("auxi:hdrgainmap") == Words{"a gain map"});
    CHECK(decoded(joined(with_alpha, {0, 0, 0, 9, 'm', 'p', 'v', 'd', 1})).metadata.not_kept ==
          Words{"an MP4 video"});
    CHECK(decoded(joined(with_alpha, bytes_of("a few more words"))).metadata.not_kept ==
          Words{"16 bytes after the picture"});
}

TEST_CASE_METHOD(Encoders, "an AVIF is read under HEIF's general brand, and a video is not taken for one") {
    if (encoders_absent()) {
        return;
    }
    const Bytes bytes = avif("");
    CHECK(format_of(bytes.data(), 16) == FileFormat::avif);
    CHECK(decoded(patched(bytes, "ftyp", 4, bytes_of("mif1"))).width() == width);
    for (const char* brand : {"isom", "mp42", "qt  "}) {
        CHECK_FALSE(format_of(patched(bytes, "ftyp", 4, bytes_of(brand)).data(), 16));
    }
    check_error(ErrorCode::file_format, "no still picture",
                [&] { decoded(patched(avif("in.png"), "meta", 0, bytes_of("free"))); });
}

TEST_CASE_METHOD(Encoders, "a HEIC or AVIF that is cut short, damaged or too large is refused in one line") {
    if (encoders_absent()) {
        return;
    }
    const Bytes bytes = GENERATE(true, false) ? heic("") : avif("");
    for (std::size_t size = 12; size < bytes.size(); size += 13) {
        check_error(ErrorCode::file_format, "truncated", [&] { decode_photo(bytes.data(), size, "a"); });
    }
    check_error(ErrorCode::too_large, "160 x 128", [&] { decoded(bytes, {width * height - 1}); });
    for (const uint32_t side : {32'000, 2'000'000'000}) {
        check_error(ErrorCode::too_large, std::to_string(side), [&] {
            decoded(patched(bytes, "ispe", 8, png_numbers({side, side})));
        });
    }
    write_file(file("damaged"), patched(bytes, "mdat", 4, Bytes(40, 0x0b)));
    const Outcome outcome = run_transfer(*this, {"damaged", "-r", "in.png", "-o", "out.png"});
    INFO(outcome.output);
    CHECK(outcome.status == 1);
    CHECK(outcome.lines() == 1);
    CHECK(mentions(outcome.output, "damaged ("));
}

TEST_CASE("the HEIC and AVIF samples load upright") {
    const Path folder = Path(BROMIDE_SAMPLES_DIR) / "heif";
    if (!std::filesystem::exists(folder)) {
        WARN("the sample files are absent");
        return;
    }
    const auto [name, shape, has_profile] = GENERATE(table<std::string, std::array<int, 4>, bool>({
        {"RGB_10__128x128.heif", {128, 128, 3, 2}, false},
        {"abc_color_irot_alpha_irot.avif", {256, 512, 4, 1}, false},
        {"arrow.heic", {3024, 4032, 3, 1}, true},
        {"cosmos1650_yuv444_10bpc_p3pq.avif", {1024, 428, 3, 2}, false},
        {"fox.profile2.12bpc.yuv444.avif", {1204, 800, 3, 2}, false},
        {"kodim23_yuv420_8bpc.avif", {768, 512, 3, 1}, false},
        {"paris_icc_exif_xmp.avif", {403, 302, 3, 1}, true},
        {"rainbow-451x461.heic", {451, 461, 3, 1}, true},
        {"with-alpha-512x512.heic", {512, 512, 4, 1}, true},
    }));
    INFO(name);
    const Photo photo = load_photo(folder / name);
    const auto bytes = static_cast<int>(sample_bytes(photo.view().format().type));
    CHECK(std::array{photo.width(), photo.height(), photo.channels(), bytes} == shape);
    CHECK(photo.metadata.icc_profile.empty() != has_profile);
    CHECK(photo.metadata.orientation() == Orientation::upright);
    CHECK(photo.metadata.not_kept.empty());
    CHECK(photo.warnings.empty() != mentions(name, "p3pq"));
}
