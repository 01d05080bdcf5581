// Runs the real `bromide blur`.

#include "fixtures.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

using Words = std::vector<std::string>;

struct Blur : ScratchFolder {
    Blur() {
        save(photo, file("in.png"));
        save(map, file("map.png"));
    }

    /// Expects that status, and one line with those words or else silence.
    void run(const Words& options, int status = 0, const std::string& words = "",
             const std::string& output = "out.png") const {
        Words arguments{"blur", input, "-o", output};
        arguments.insert(arguments.end(), options.begin(), options.end());
        const Outcome outcome = run_program(BROMIDE_COMMAND, *this, arguments);
        INFO(outcome.output);
        CHECK(outcome.status == status);
        CHECK(outcome.lines() == (words.empty() ? 0 : 1));
        CHECK(mentions(outcome.output, words));
    }

    /// A JPEG of the pixels as they are, with an EXIF block that holds only the orientation.
    void save_tagged(const Image<uint8_t>& pixels, const std::string& name, Orientation orientation) const {
        Photo tagged{pixels.to(Device()), {}, {}};
        const auto tag = static_cast<uint8_t>(orientation);
        tagged.metadata.exif = {'I', 'I', 42, 0, 8, 0,   0, 0, 1, 0, 0x12, 1, 3,
                                0,   1,   0,  0, 0, tag, 0, 0, 0, 0, 0,    0, 0};
        save(tagged, file(name));
    }

    Image<uint8_t> shown(const std::string& name) const { return load<uint8_t>(file(name)); }

    const Image<uint8_t> photo = noise_image<uint8_t>(40, 30, 3), map = noise_image<uint8_t>(40, 30, 1, 2);
    std::string input = "in.png";
    const Words by_depth{"--radius", "4.5", "--depth", "map.png", "--focus", "0.25"};
};

}  // namespace

TEST_CASE_METHOD(Blur, "blur keeps the photo's depth, and weights by its alpha") {
    run({"--radius", "3"});
    CHECK(largest_difference(shown("out.png"), box_blur(photo, 3)) == 0);

    const Image<uint16_t> deep = noise_image<uint16_t>(40, 30, 4);
    save(deep, file("in.png"));
    run({"--radius", "3"});
    CHECK(largest_difference(std::get<Image<uint16_t>>(load_photo(file("out.png")).pixels),
                             box_blur(deep, 3, Alpha::last)) == 0);
}

TEST_CASE_METHOD(Blur, "a depth map may have colour or alpha") {
    for (const int channels : {1, 2, 3, 4}) {
        Image<uint8_t> wide(40, 30, channels);
        for (int i = 0; i < 40 * 30 * channels; ++i) {
            wide.data()[i] = channels % 2 == 0 && i % channels == channels - 1 ? 9 : map.data()[i / channels];
        }
        save(wide, file("map.png"));
        run(by_depth);
        CHECK(largest_difference(shown("out.png"), depth_of_field(photo, map, 0.25F, 4.5F)) == 0);
    }
}

TEST_CASE_METHOD(Blur, "a photo and its map are matched as they are displayed") {
    input = "in.jpg";
    const Words by_tagged_depth{"--radius", "4.5", "--depth", "map.jpg", "--focus", "0.25"};
    for (int value = 1; value <= 8; ++value) {
        CAPTURE(value);
        const auto orientation = static_cast<Orientation>(value);
        save_tagged(photo, "in.jpg", orientation);
        save_tagged(map, "map.jpg", orientation);
        save(shown("map.jpg"), file("map.png"));
        const Image<uint8_t> expected = depth_of_field(shown("in.jpg"), shown("map.jpg"), 0.25F, 4.5F);
        for (const Words& options : {by_tagged_depth, by_depth}) {
            run(options);
            CHECK(largest_difference(shown("out.png"), expected) == 0);
        }
        run(by_tagged_depth, 0, "", "out.jpg");
        CHECK(load_photo(file("out.jpg")).metadata.orientation() == orientation);
    }
}

TEST_CASE_METHOD(Blur, "blur reads stdin and writes stdout, with any number of threads or none") {
    run(by_depth);
    // No thread starts when one stack is larger than all the memory that the process may have.
    for (const std::string limits : {"", "prlimit --as=3221225472 --stack=4294967296"}) {
        const Outcome piped = run_program(BROMIDE_COMMAND, *this,
                                          {"blur", "-", "-o", "-", "--radius", "4.5", "--depth", "map.png",
                                           "--focus", "0.25", "--threads", "016"},
                                          "cat in.png | " + limits);
        CHECK(piped.status == 0);
        CHECK((bytes_of(piped.output) == read_file(file("out.png"))));
    }
    run({"--radius", "2", "--format", "jpg"}, 2, "--format is for stdout");
}

TEST_CASE_METHOD(Blur, "every number of every subcommand is decimal") {
    const auto error_of = [&](const Words& words) {
        return run_program(BROMIDE_COMMAND, *this, words).output;
    };
    // As octal, each would be in range.
    CHECK(mentions(error_of({"bench", "--threads", "0300"}), "'0300' is not from 1 to 256"));
    CHECK(mentions(error_of({"tune", "--shrink", "040"}), "'040' is not from 1 to 32"));
    CHECK(mentions(error_of({"compare", "in.png", "in.png", "--quality", "0101"}), "is not from 1 to 100"));
    CHECK(mentions(error_of({"smooth", "in.png", "-o", "o.png", "--sigma", "1", "--max-iterations", "0x10"}),
                   "not a decimal number"));
    run({"--radius", "010", "--max-pixels", "1.2e3"});
    CHECK(largest_difference(shown("out.png"), box_blur(photo, 10)) == 0);
    run({"--radius", "1", "--max-pixels", "1.199e3"}, 1, "in.png: 40 x 30");
}

TEST_CASE_METHOD(Blur, "blur refuses bad input in one line, and writes nothing") {
    run({"--radius", "-1"}, 2, "'-1' is not from 0");
    run({"--radius", "nan"}, 2, "'nan' is not from 0");
    run({"--radius", "2.5"}, 2, "whole number");
    run({"--radius", "2", "--depth", "map.png"}, 2, "--focus");
    run({"--radius", "2", "--focus", "0"}, 2, "--depth");
    run({"--radius", "2", "--depth", "map.png", "--focus", "2"}, 2, "'2' is not from 0 to 1");
    run({"--radius", "2", "--depth", "absent.png", "--focus", "0"}, 1, "absent.png");
    run({"--radius", "2"}, 1, "would overwrite the input in.png", "./in.png");
    run(by_depth, 1, "would overwrite the input map.png", "map.png");
    save(Image<uint8_t>(30, 40), file("map.png"));
    run(by_depth, 1, "map.png: the depth map is 30x40, but in.png is 40x30");
    CHECK(file_names().size() == 2);
    CHECK(largest_difference(shown("in.png"), photo) == 0);
}
