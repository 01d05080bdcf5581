// A small file cannot ask for much work or memory, whether it is then read or refused.

#include <bromide/cube.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "child_process.h"
#include "resaving.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// The work may have a second on a processor, and 64 MiB more than the process has already.
std::string under_caps(const std::function<std::string()>& work) {
    return in_child_process([&] {
        rlim_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        const rlimit memory{pages * getpagesize() + (64 << 20), RLIM_INFINITY};
        const rlimit seconds{1, 1};
        return setrlimit(RLIMIT_AS, &memory) == 0 && setrlimit(RLIMIT_CPU, &seconds) == 0 ? work()
                                                                                          : "no caps";
    });
}

/// Loads the file and saves it in every format. Gives the error, or "read" and the warnings.
std::string outcome_under_caps(const Bytes& file) {
    return under_caps([&] {
        const Photo photo = decoded(file, {LoadOptions().max_pixels, 1});
        Warnings warnings = photo.warnings;
        for (const FileFormat format : writable_formats()) {
            Bytes saved;
            const Warnings more = encode_photo(photo, format, saved, "output", {95, 1});
            warnings.insert(warnings.end(), more.begin(), more.end());
        }
        std::string outcome = "read";
        for (const std::string& warning : warnings) {
            outcome += "; " + warning;
        }
        return outcome;
    });
}

void check_outcome(const Bytes& file, const std::string& start) {
    CHECK(outcome_under_caps(file).substr(0, start.size()) == start);
}

Bytes png_with_copies(int count, const PngChunk& chunk) {
    return png_file({8, 8, 8, 0, Bytes(72), std::vector(count, chunk)});
}

}  // namespace

TEST_CASE("the caps stop work that needs more") {
    CHECK(under_caps([] { return std::string(200 << 20, 'x'); }) == "std::bad_alloc");
    const auto two_seconds = [] {
        while (std::clock() < 2 * CLOCKS_PER_SEC) {
        }
        return "finished";
    };
    CHECK(under_caps(two_seconds) == "Killed");
}

TEST_CASE("only the compressed chunks that are used are inflated") {
    const std::string text(7'900'000, ' ');
    check_outcome(png_with_copies(300, text_chunk("note", text, "zTXt", true)),
                  "read; output: text that is damaged or over JPEG's limit of 64 KiB was dropped");
    check_outcome(png_with_copies(300, xmp_chunk("<a/>" + text, "iTXt", true)),
                  "read; output: JPEG cannot hold");
    check_outcome(png_with_copies(300, text_chunk("Raw profile type exif", text, "zTXt", true)),
                  "read; input: the zTXt chunk");
    check_outcome(png_with_copies(1, xmp_chunk(std::string(70'000'000, ' '), "zTXt", true)),
                  "read; input: the zTXt chunk");
}

TEST_CASE("repeated colour profiles are not all inflated") {
    Bytes profile = display_p3_profile();
    profile.resize(7'900'000);
    std::copy_n(png_numbers({7'900'000}).begin(), 4, profile.begin());
    PngRecipe recipe;
    recipe.before_pixels.assign(600, profile_chunk(profile));
    check_outcome(png_file(recipe), "read");
}

TEST_CASE("pixel data beyond the last row is not inflated") {
    PngRecipe recipe;
    recipe.before_pixels = {{"IDAT", deflated_zeros(5000)}};
    check_outcome(png_file(recipe), "read; input: the pixel data does not end as it should");
}

TEST_CASE("a header takes no memory for pixels that the file is too short to hold") {
    const std::string refusal = "input: the file is truncated: it is too short to hold ";
    check_outcome(png_file({1 << 26, 14, 16, 6}), refusal + "67108864 x 14");
    check_outcome(png_file({30'000, 30'000}), refusal + "30000 x 30000");
    for (const auto& [coding, frame_marker] :
         {std::pair{JpegCoding::baseline, 0xc0}, {JpegCoding::progressive, 0xc2}}) {
        Bytes jpeg = libjpeg_file(smooth_image(8, 8, 3), {coding});
        std::fill_n(jpeg.begin() + find_jpeg_marker(jpeg, frame_marker) + 5, 4, 0x75);
        check_outcome(jpeg, refusal + "30069 x 30069");
    }
    CHECK(mentions(
        under_caps([] { return std::to_string(parse_cube("LUT_3D_SIZE 256\n0 0 0", "a").grid.size); }),
        "the table ends after 1"));
}

TEST_CASE("countless small parts take little work") {
    check_outcome(png_with_copies(200'000, text_chunk("a", "b")), "read; output: attached data was dropped");
    check_outcome(png_with_copies(200'000, gamma_chunk(2.2)), "read");
    Bytes comments{0xff, 0xd8};
    for (int copy = 0; copy < 1'000'000; ++copy) {
        comments.insert(comments.end(), {0xff, 0xfe, 0, 3, 'a'});
    }
    const Bytes jpeg = libjpeg_file(smooth_image(8, 8, 3));
    check_outcome(joined(comments, {jpeg.begin() + 2, jpeg.end()}),
                  "read; output: attached data was dropped");
}

TEST_CASE("a huge file is read no further than it must be") {
    const ScratchFolder folder;
    const Path path = folder.file("input");
    const auto outcome_with_long_tail = [&](const Bytes& start) {
        write_file(path, start);
        std::filesystem::resize_file(path, std::uintmax_t{20} << 30);  // This takes no room on the disk.
        return under_caps([&] { return "width " + std::to_string(load_photo(path).width()); });
    };
    CHECK(mentions(outcome_with_long_tail(bytes_of("RIFF")), "not a PNG, JPEG"));
    CHECK(outcome_with_long_tail(png_file({})) == "width 1");
    CHECK(outcome_with_long_tail(libjpeg_file(smooth_image(8, 8, 3))) == "width 8");
    CHECK(
        mentions(under_caps([&] { return std::to_string(load_cube(path).grid.size); }), "not a .cube file"));
}
