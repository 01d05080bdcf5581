// Samples change, so that the colours stay the same in another colour space.

#include <bromide/cube.h>

#include <map>

#include "resaving.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

namespace {

Metadata with_code_points(uint8_t primaries, uint8_t transfer) {
    return with_chunks({{"cICP", {primaries, transfer, 0, 1}}});
}

/// The grey profile that a JPEG gets from a PNG of linear light.
Metadata linear_grey_profile() {
    const ScratchFolder folder;
    save(Photo{Image<uint8_t>(1, 1), with_chunks({gamma_chunk(1)}), {}}, folder.file("a.jpg"));
    return load_photo(folder.file("a.jpg")).metadata;
}

/// Checks one pixel, given in levels of 255, at both depths, with and without alpha.
void check_converted(const Metadata& from, const std::vector<double>& before, const Metadata& to,
                     const std::vector<double>& after) {
    const auto check = [&](auto white, bool alpha) {
        using T = decltype(white);
        const auto row = [&](const std::vector<double>& levels) {
            Image<T> image(3, 2, static_cast<int>(levels.size()) + (alpha ? 1 : 0));
            for (int i = 0; i < 6 * image.channels(); ++i) {
                const std::size_t c = i % image.channels();
                image.data()[i] =
                    static_cast<T>(c < levels.size() ? std::lround(levels[c] * white / 255) : 9 * i);
            }
            return image;
        };
        Photo photo{row(before), from, {}};
        CHECK(convert_colour_space(photo, to).empty());
        const auto& result = std::get<Image<T>>(photo.pixels);
        CAPTURE(samples_of(result), after);
        CHECK(largest_difference(result, row(after)) <= (white == 255 ? 1 : 0.2 * 257));
        CHECK((!alpha || result(2, 1, result.channels() - 1) == row(after)(2, 1, result.channels() - 1)));
        CHECK(same_colour_space(photo.metadata, to));
    };
    for (const bool alpha : {false, true}) {
        check(uint8_t{255}, alpha);
        check(uint16_t{65535}, alpha);
    }
}

}  // namespace

TEST_CASE("sRGB's red has its published value in Display P3, and what sRGB lacks is clipped") {
    const Metadata p3 = with_code_points(12, 13);
    check_converted({}, {255, 0, 0}, p3, {233.96, 51.07, 35.33});
    check_converted(p3, {0, 255, 0}, {}, {0, 255, 0});
    check_converted({}, {255, 0, 0}, with_profile(display_p3_profile()), {233.3, 54.25, 40.09});
}

TEST_CASE("tone curves are converted between grey and colour, whichever side is which") {
    const Metadata linear =
        GENERATE(with_chunks({gamma_chunk(1)}), with_code_points(1, 8), linear_grey_profile());
    check_converted(linear, {2}, {}, {21.66});
    check_converted(linear, {2, 51, 255}, {}, {21.66, 123.55, 255});
    check_converted(with_profile(srgb_profile()), {128}, linear, {55.04});
    check_converted({}, {255, 128, 0}, linear, {255, 55.04, 0});
}

TEST_CASE("what needs no conversion, or can have none, keeps its samples") {
    const Metadata broken = with_profile(bytes_of("broken")), hdr = with_code_points(9, 18);
    const auto warnings_of = [](const Metadata& from, const Metadata& to) {
        Photo photo{noise_image<uint8_t>(9, 9, 3), from, {}};
        Warnings warnings = convert_colour_space(photo, to);
        CHECK(largest_difference(std::get<0>(photo.pixels), noise_image<uint8_t>(9, 9, 3)) == 0);
        return warnings;
    };
    CHECK(warnings_of(with_profile(srgb_profile()), {}).empty());
    CHECK(warnings_of(hdr, hdr).empty());
    CHECK(warnings_of(broken, broken).empty());
    CHECK(warns_only_of(warnings_of(broken, {}), "the colour profile is unusable"));
    CHECK(warns_only_of(warnings_of(with_profile(cyan_only_press_profile()), {}), "unusable"));
    CHECK(warns_only_of(warnings_of({}, broken), "destination's colour profile is unusable"));
    CHECK(warns_only_of(warnings_of(hdr, {}), "cICP"));
    CHECK(warns_only_of(warnings_of({}, hdr), "cICP"));
}

TEST_CASE("cICP overrules a profile that is there for older viewers") {
    const auto beside = [](const Bytes& icc, const Bytes& code_points) {
        PngRecipe recipe;
        recipe.before_pixels = {{"cICP", code_points}, profile_chunk(icc)};
        return decoded(png_file(recipe));
    };
    const Photo p3 = beside(srgb_profile(), {12, 13, 0, 1});
    REQUIRE(p3.metadata.icc_profile == srgb_profile());
    CHECK_FALSE(same_colour_space(p3.metadata, {}));
    check_converted({}, {255, 0, 0}, p3.metadata, {233.96, 51.07, 35.33});
    CHECK(same_colour_space(Resaving().resave(p3, "a.jpg").metadata, colour_space_named("display-p3")));
    CHECK(same_colour_space(beside(display_p3_profile(), {1, 13, 0, 1}).metadata, {}));

    Photo pq = beside(srgb_profile(), {9, 16, 0, 1});
    CHECK(warns_only_of(convert_colour_space(pq, {}), "cICP"));
    Resaving files;
    files.resave(pq, "a.jpg");
    CHECK(warns_only_of(files.warnings, "cICP"));

    // A profile that agrees keeps its bytes, and one beside codes that mean "unspecified" still counts.
    const Bytes profile = display_p3_profile();
    CHECK(files.resave(beside(profile, {12, 4, 0, 1}), "a.jpg").metadata.icc_profile == profile);
    CHECK(same_colour_space(beside(profile, {2, 2, 0, 1}).metadata, with_profile(profile)));
}

TEST_CASE("a video frame's tag gives a warning when it changes tones, and can be ignored") {
    const auto [chunk, words] = GENERATE(table<PngChunk, std::string>(
        {{{"gAMA", png_numbers({50994})}, "gAMA chunk of 0.50994"}, {{"cICP", {1, 1, 0, 1}}, "cICP chunk"}}));
    const Bytes frame = png_file({1, 1, 8, 2, {0, 100, 100, 100}, {chunk}});
    Photo tagged = decoded(frame);
    Photo plain = decoded(png_file({1, 1, 8, 2, {0, 100, 100, 100}}));
    CHECK(convert_colour_space(tagged, decoded(frame).metadata).empty());
    CHECK(warns_only_of(convert_colour_space(plain, tagged.metadata), "the other picture's " + words));
    CHECK(warns_only_of(convert_colour_space(tagged, {}), "this picture's " + words));
    CHECK(std::get<0>(tagged.pixels)(0, 0) > 105);

    LoadOptions options;
    options.ignore_colour_tags = true;
    Photo as_stored = decoded(frame, options);
    CHECK(convert_colour_space(as_stored, {}).empty());
    CHECK(samples_of(std::get<0>(as_stored.pixels)) == Bytes{100, 100, 100});
    const Bytes jpeg =
        libjpeg_file(smooth_image(8, 8, 3), {JpegCoding::baseline, {}, 0, display_p3_profile()});
    CHECK(same_colour_space(decoded(jpeg, options).metadata, {}));
}

TEST_CASE("each named colour space gives sRGB's colours the values that its standard does") {
    // These come from each standard's primaries and tone curve, with Bradford's adaptation for ProPhoto.
    const std::map<std::string, std::vector<double>> orange{{"srgb", {220, 120, 60}},
                                                            {"display-p3", {206.71, 125.07, 73.19}},
                                                            {"adobe-rgb", {196.75, 119.21, 65.93}},
                                                            {"rec709", {215.84, 106.8, 44.3}},
                                                            {"rec1886", {221.82, 127.04, 70.17}},
                                                            {"rec2020", {182.26, 117.31, 58.75}},
                                                            {"prophoto", {163.06, 114.26, 59.7}}};
    for (const std::string& name : colour_space_names()) {
        CAPTURE(name);
        check_converted({}, {220, 120, 60}, colour_space_named(name), orange.at(name));
    }
    CHECK(colour_space_names().size() == orange.size());
    CHECK(colour_space_named("Display-P3").icc_profile == colour_space_named("display-p3").icc_profile);
    check_error(ErrorCode::invalid_argument, "rec2020 or prophoto, not \"p4\"",
                [] { colour_space_named("p4"); });
}

TEST_CASE("a table for a named space gives a photo in another space the same look") {
    const Look look = parse_cube("LUT_1D_SIZE 3\n0 0 0\n0.8 0.3 0.5\n1 1 1", "a.cube");
    const auto apply = [&](auto& pixels) { pixels = apply_look(pixels, look); };
    const Metadata p3 = colour_space_named("display-p3");
    Photo expected{noise_image<uint16_t>(20, 20, 3), {}, {}};
    Photo photo{noise_image<uint16_t>(20, 20, 3), {}, {}};
    convert_colour_space(photo, p3);
    std::visit(apply, expected.pixels);
    convert_colour_space(expected, p3);

    convert_colour_space(photo, colour_space_named("srgb"));
    std::visit(apply, photo.pixels);
    convert_colour_space(photo, p3);
    CHECK(largest_difference(std::get<1>(photo.pixels), std::get<1>(expected.pixels)) < 0.2 * 257);
    CHECK(photo.metadata.icc_profile == p3.icc_profile);
}
