// Samples change, so that the colours stay the same in another colour space.

#include "foreign_inputs.h"
#include "support/catch.h"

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
