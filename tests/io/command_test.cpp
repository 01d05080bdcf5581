// Runs the real `transfer` binary.

#include "foreign_inputs.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

using Words = std::vector<std::string>;
using Deep = std::vector<uint16_t>;

struct Command : ScratchFolder {
    Command() {
        save(smooth_image(300, 200, 3), file("source.png"));
        save(noise_image<uint8_t>(50, 70, 3), file("reference.png"));
    }

    Outcome run(const std::string& source, const std::string& output, const Words& options = {},
                const std::string& shell_prefix = "") const {
        Words arguments{source, "-r", "reference.png", "-o", output};
        arguments.insert(arguments.end(), options.begin(), options.end());
        return run_transfer(*this, arguments, shell_prefix);
    }

    /// Matches one row of pixels to another, and expects that warning or else silence.
    template <class T, class R>
    std::vector<T> matched(int channels, const std::vector<T>& source, int reference_channels,
                           const std::vector<R>& reference, const std::string& warning = "") const {
        save(image_of(source.size() / channels, 1, channels, source), file("source.png"));
        save(image_of(reference.size() / reference_channels, 1, reference_channels, reference),
             file("reference.png"));
        check_says(run("source.png", "out.png"), 0, warning);
        return samples_of(std::get<Image<T>>(load_photo(file("out.png")).pixels));
    }

    static void check_says(const Outcome& outcome, int status, const std::string& words) {
        INFO(outcome.output);
        CHECK(outcome.status == status);
        CHECK(outcome.lines() == (words.empty() ? 0 : 1));
        CHECK(mentions(outcome.output, words));
    }
};

}  // namespace

TEST_CASE_METHOD(Command, "matching follows scikit-image's rule, at the source's depth") {
    CHECK(matched(1, Bytes{0, 1, 2, 3, 4, 5, 6, 7}, 1, Bytes{30, 130, 30, 130}) ==
          Bytes{30, 30, 30, 30, 55, 80, 105, 130});
    CHECK(matched(1, Deep{5, 9}, 1, Bytes{1, 255}) == Deep{257, 65535});
    CHECK(matched(1, Bytes{5, 9}, 1, Deep{257, 65535}) == Bytes{1, 255});
}

TEST_CASE_METHOD(Command, "a photo matched to itself is unchanged") {
    const Deep deep = samples_of(noise_image<uint16_t>(500, 1, 3));
    CHECK(matched(3, deep, 3, deep) == deep);
    const Bytes with_alpha{9, 8, 7, 255, 1, 20, 3, 4};
    CHECK(matched(4, with_alpha, 4, with_alpha) == with_alpha);
}

TEST_CASE_METHOD(Command, "grey and colour mix") {
    CHECK(matched(3, Bytes{1, 9, 1, 2, 8, 2}, 1, Bytes{50, 150}) == Bytes{50, 150, 50, 150, 50, 150});
    CHECK(matched(1, Bytes{1, 2}, 3, Bytes{255, 0, 0, 0, 255, 0}) == Bytes{76, 150});
    CHECK(matched(2, Bytes{1, 9, 2, 8}, 4, Bytes{255, 0, 0, 1, 0, 255, 0, 1, 9, 9, 9, 0}) ==
          Bytes{76, 9, 150, 8});
    CHECK(matched(4, Bytes{1, 1, 1, 9, 2, 2, 2, 8}, 2, Bytes{50, 1, 150, 2, 7, 0}) ==
          Bytes{50, 50, 50, 9, 150, 150, 150, 8});
}

TEST_CASE_METHOD(Command, "transparent pixels stay out of the statistics, and alpha is not matched") {
    const Deep result =
        matched(2, Deep{0, 0, 0, 0, 0, 0, 0, 0, 10, 1, 20, 2, 30, 3, 40, 65535}, 1, Deep{100, 110, 120, 130});
    CHECK(Deep(result.begin() + 8, result.end()) == Deep{100, 1, 110, 2, 120, 3, 130, 65535});
    CHECK(result[1] == 0);
}

TEST_CASE_METHOD(Command, "a wholly transparent source is copied, and such a reference is refused") {
    CHECK(matched(2, Bytes{1, 0, 2, 0}, 1, Bytes{50, 150}, "transparent") == Bytes{1, 0, 2, 0});
    save(Image<uint8_t>(2, 2, 3), file("source.png"));
    save(Image<uint8_t>(2, 2, 4), file("reference.png"));
    check_says(run("source.png", "out.png"), 1, "reference.png: every pixel is transparent");
}

TEST_CASE_METHOD(Command, "a flat reference gives a flat result and a warning") {
    CHECK(matched(1, Bytes{3, 90, 200}, 3, Bytes(6, 0), "warning: reference.png") == Bytes{0, 0, 0});
}

TEST_CASE_METHOD(Command, "the result keeps the source's metadata") {
    const Bytes profile = display_p3_profile();
    const Bytes exif = exif_block({6, 32, 16});
    const Bytes jpeg = libjpeg_file(smooth_image(32, 16, 3), {JpegCoding::progressive, {2, 1}, 0, profile});
    write_file(file("source.jpg"), with_jpeg_exif(jpeg, exif));
    check_says(run("source.jpg", "out.jpg"), 0, "");
    const Metadata kept = load_photo(file("out.jpg")).metadata;
    CHECK(kept.icc_profile == profile);
    CHECK(kept.exif == exif);
    CHECK((kept.subsampling.x == 2 && kept.subsampling.y == 1));
}

TEST_CASE_METHOD(Command, "the library's warnings are shown") {
    save(smooth_image(8, 8, 4), file("source.png"));
    check_says(run("source.png", "out.jpg"), 0, "transfer: warning: out.jpg: JPEG cannot hold alpha");
}

TEST_CASE_METHOD(Command, "quality defaults to 95") {
    check_says(run("source.png", "default.jpg"), 0, "");
    check_says(run("source.png", "95.jpg", {"--quality", "95"}), 0, "");
    check_says(run("source.png", "40.jpg", {"--quality", "40"}), 0, "");
    CHECK((read_file(file("default.jpg")) == read_file(file("95.jpg"))));
    CHECK(read_file(file("40.jpg")).size() < read_file(file("95.jpg")).size() / 2);
}

TEST_CASE_METHOD(Command, "an input may be a pipe") {
    check_says(run("/dev/stdin", "piped.png", {}, "cat source.png |"), 0, "");
    check_says(run("source.png", "out.png"), 0, "");
    CHECK((read_file(file("piped.png")) == read_file(file("out.png"))));
}

TEST_CASE_METHOD(Command, "a bad input fails with one line that names it") {
    const Bytes whole = read_file(file("source.png"));
    write_file(file("cut.png"), {whole.begin(), whole.end() - 100});
    check_says(run("cut.png", "out.png"), 1, "transfer: cut.png: the file is truncated");
    check_says(run("two\nlines\x1b.png", "out.png"), 1, "two\\x0alines\\x1b.png: cannot open");
    check_says(run("source.png", "out.png", {"--max-pixels", "59999"}), 1, "source.png: 300 x 200");
    write_file(file("reference.png"), {});
    check_says(run("source.png", "out.png"), 1, "reference.png: the file is empty");
    CHECK(file_names() == Words{"cut.png", "reference.png", "source.png"});
}

TEST_CASE_METHOD(Command, "an input is not overwritten under any name") {
    std::filesystem::create_symlink("source.png", file("soft.png"));
    std::filesystem::create_hard_link(file("source.png"), file("hard.png"));
    const Bytes before = read_file(file("source.png"));
    for (const char* output : {"source.png", "./source.png", "soft.png", "hard.png", "reference.png"}) {
        check_says(run("source.png", output), 1, "would overwrite the input");
    }
    check_says(run("source.png", "absent/../source.png"), 1, "cannot write");
    CHECK((read_file(file("source.png")) == before));
}

TEST_CASE_METHOD(Command, "running out of room leaves the earlier output, and nothing else") {
    const std::string output = GENERATE("out.png", "out.jpg");
    save(noise_image<uint8_t>(800, 800, 3), file("source.png"));
    write_file(file(output), bytes_of("earlier"));
    check_says(run("source.png", output, {}, "ulimit -f 16 &&"), 1, output + ": cannot write");
    CHECK((read_file(file(output)) == bytes_of("earlier")));
    CHECK(file_names() == Words{output, "reference.png", "source.png"});
}

TEST_CASE_METHOD(Command, "wrong usage has status 2") {
    check_says(run_transfer(*this, {}), 2, "SOURCE is required");
    check_says(run_transfer(*this, {"source.png", "-o", "out.png"}), 2, "--reference is required");
    check_says(run("source.png", "out.gif"), 2, "out.gif");
    for (const Words& option :
         {Words{"--quality", "0"}, Words{"--quality", "high"}, Words{"--device", "metal"},
          Words{"--device", "cuda:"}, Words{"--max-pixels", "-1"}, Words{"--unknown"}}) {
        check_says(run("source.png", "out.png", option), 2, option[0]);
    }
    const Outcome help = run_transfer(*this, {"--help"});
    CHECK(help.status == 0);
    CHECK(mentions(help.output, "--reference"));
}

TEST_CASE_METHOD(Command, "a named device that is absent is refused, not swapped") {
    const std::string device = GENERATE("cuda:99", "opencl:99");
    check_says(run("source.png", "out.png", {"--device", device}), 1, "transfer: ");
    CHECK(file_names() == Words{"reference.png", "source.png"});
}

TEST_CASE_METHOD(Command, "by default no GPU driver is even looked for") {
    const auto seeks_driver = [&](const Words& options) {
        const std::string log = run("source.png", "out.png", options, "LD_DEBUG=libs").output;
        return mentions(log, "libcuda") || mentions(log, "libOpenCL");
    };
    CHECK(seeks_driver({"--device", "cuda:99"}));
    CHECK_FALSE(seeks_driver({"--device", "auto"}));
    CHECK_FALSE(seeks_driver({}));
}
