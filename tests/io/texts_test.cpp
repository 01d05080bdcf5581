// PNG's text chunks and JPEG's comments, and the metadata that programs hide in them.

#include "resaving.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

using Texts = std::vector<std::string>;

Photo png_with(const std::vector<PngChunk>& before_pixels, const std::vector<PngChunk>& after_pixels = {}) {
    return decoded(png_file({3, 1, 8, 2, Bytes(10), before_pixels, after_pixels}));
}

Bytes jpeg_with_comments(const Texts& comments) {
    Bytes jpeg = libjpeg_file(smooth_image(8, 8, 3));
    for (auto comment = comments.rbegin(); comment != comments.rend(); ++comment) {
        jpeg = with_jpeg_segment(jpeg, 0xfe, bytes_of(*comment));
    }
    return jpeg;
}

}  // namespace

TEST_CASE_METHOD(Resaving, "EXIF in a raw profile is as good as eXIf") {
    const Bytes exif = exif_block({6, 3, 1});
    const Bytes block = joined(GENERATE(Bytes(), bytes_of({"Exif\0\0", 6})), exif);
    const PngChunk chunk =
        raw_profile_chunk(GENERATE("exif", "APP1"), block, GENERATE("zTXt", "tEXt", "iTXt"));
    const PngChunk repeated_tag = text_chunk("exif:Orientation", "6");
    for (const Photo& photo : {png_with({chunk, repeated_tag}), png_with({repeated_tag}, {chunk})}) {
        CHECK(photo.metadata.exif == exif);
        CHECK(photo.warnings.empty());
        const Photo saved = resave(photo, "a.png");
        CHECK(saved.width() == 1);
        CHECK(saved.metadata.exif == exif_block({1, 1, 3}));
        // No stale copy of the orientation may turn the picture again.
        CHECK(saved.metadata.png_text_chunks.empty());
    }
}

TEST_CASE("XMP, IPTC and colour profiles are found in raw profiles too") {
    const Bytes iptc = iptc_caption("A caption");
    const Metadata metadata =
        png_with({raw_profile_chunk("xmp", bytes_of(xmp_packet())), raw_profile_chunk("iptc", iptc),
                  raw_profile_chunk("icc", display_p3_profile())})
            .metadata;
    CHECK(metadata.xmp == xmp_packet());
    CHECK(metadata.iptc == iptc);
    CHECK(metadata.icc_profile == display_p3_profile());
}

TEST_CASE("PNG's own chunks win over raw profiles") {
    const Metadata metadata =
        png_with({raw_profile_chunk("exif", exif_block({6})), raw_profile_chunk("icc", srgb_profile()),
                  profile_chunk(display_p3_profile()), xmp_chunk("<own/>")},
                 {{"eXIf", exif_block({3})}, raw_profile_chunk("xmp", bytes_of("<raw/>"))})
            .metadata;
    CHECK(metadata.orientation() == Orientation::rotate_180);
    CHECK(metadata.icc_profile == display_p3_profile());
    CHECK(metadata.xmp == "<own/>");
}

TEST_CASE("a damaged raw profile gives a warning") {
    const std::string text =
        GENERATE("", "\nexif\n4\n4d4d\n", "\nexif\n2\n4dxx\n", "\nexif\n99999999999999999999\n");
    const Photo photo = png_with({text_chunk("Raw profile type exif", text)});
    CHECK(photo.metadata.exif.empty());
    CHECK(warns_only_of(photo.warnings, "\"Raw profile type exif\" is damaged"));
}

TEST_CASE_METHOD(Resaving, "text chunks stay in a PNG byte for byte, and become a JPEG's comments") {
    const std::vector<PngChunk> texts{text_chunk("Copyright", "\xa9 2024"),
                                      text_chunk("parameters", "a cat\nSteps: 20", "zTXt", true),
                                      text_chunk("Comment", "caf\xc3\xa9", "iTXt", true)};
    const Photo photo = png_with({texts[0], texts[1]}, {texts[2]});
    CHECK(resave(photo, "a.png").metadata.png_text_chunks.size() == texts.size());
    CHECK(warnings.empty());
    for (const PngChunk& text : texts) {
        CHECK(contains(read_file(file("a.png")), png_chunk(text)));
    }
    CHECK(resave(photo, "a.jpg").metadata.comments ==
          Texts{"Copyright: \xc2\xa9 2024", "parameters: a cat\nSteps: 20", "caf\xc3\xa9"});
    CHECK(warnings.empty());
}

TEST_CASE_METHOD(Resaving, "comments stay in a JPEG, wherever they stood, and become a PNG's text") {
    Bytes jpeg = jpeg_with_comments({{"plain\0", 6}, "caf\xc3\xa9"});
    jpeg.insert(jpeg.end() - 2, {0xff, 0xfe, 0, 6, 'c', 'a', 'f', 0xe9});
    const Photo photo = decoded(jpeg);
    CHECK(photo.warnings.empty());
    CHECK(resave(photo, "a.jpg").metadata.comments == Texts{{"plain\0", 6}, "caf\xc3\xa9", "caf\xe9"});
    resave(photo, "a.png");
    CHECK(warnings.empty());
    for (const PngChunk& text : {text_chunk("Comment", "plain"), text_chunk("Comment", "caf\xc3\xa9", "iTXt"),
                                 text_chunk("Comment", "caf\xe9")}) {
        CHECK(contains(read_file(file("a.png")), png_chunk(text)));
    }
}

TEST_CASE_METHOD(Resaving, "text that the other format cannot hold is named in one warning") {
    const Photo png = png_with({text_chunk("workflow", std::string(70'000, 'w'), "zTXt", true),
                                {"zTXt", bytes_of({"broken\0\0zz", 10})},
                                text_chunk("Comment", std::string(65533, 'c'))});
    CHECK(resave(png, "a.jpg").metadata.comments.size() == 1);
    CHECK(warns_only_of(warnings, "dropped: \"workflow\" and \"broken\""));

    const Photo jpeg = decoded(jpeg_with_comments({{"a\0b", 3}, "text"}));
    CHECK(resave(jpeg, "a.png").metadata.png_text_chunks.size() == 1);
    CHECK(warns_only_of(warnings, "binary data"));
}

TEST_CASE_METHOD(Resaving, "the first thousand texts are kept, and EXIF is still found after them") {
    const Photo png =
        png_with(std::vector(1001, text_chunk("a", "b")), {raw_profile_chunk("exif", exif_block({3}))});
    CHECK(png.metadata.orientation() == Orientation::rotate_180);
    CHECK(resave(png, "a.png").metadata.png_text_chunks.size() == 1000);
    CHECK(warns_only_of(warnings, "the text chunks after the first 1000"));

    CHECK(resave(decoded(jpeg_with_comments(Texts(1001, "a"))), "a.jpg").metadata.comments.size() == 1000);
    CHECK(warns_only_of(warnings, "the comments after the first 1000"));
}
