// .cube files as programs and people write them, and as Bromide does.

#include <bromide/cube.h>

#include <clocale>
#include <locale>

#include "cube_looks.h"
#include "fixtures.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

namespace {

constexpr const char* identity_rows = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";

std::string identity_after(const std::string& header) {
    return header + "\n" + identity_rows;
}

std::string replaced(std::string text, const std::string& old, const std::string& with) {
    for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size())) {
        text.replace(at, old.size(), with);
    }
    return text;
}

Look parse(const std::string& text) {
    return parse_cube(text, "a.cube");
}

void check_refused(const std::string& text, const std::string& cause) {
    check_error(ErrorCode::file_format, "a.cube: " + cause, [&] { parse(text); });
}

void check_near(const Colour& got, const Colour& wanted) {
    for (int c = 0; c < 3; ++c) {
        CHECK(std::abs(got[c] - wanted[c]) < 1e-5F);
    }
}

struct Saving : ScratchFolder {
    const Path path = file("a.cube");
    Warnings warnings;

    Look resave(const Look& look, const CubeOptions& options = {}) {
        warnings = save_cube(look, path, options);
        return load_cube(path);
    }

    std::string text() const {
        const Bytes bytes = read_file(path);
        return {bytes.begin(), bytes.end()};
    }
};

}  // namespace

TEST_CASE("an identity loads however it was typed or saved") {
    const std::string plain = identity_after("TITLE no quotes\nLUT_3D_SIZE 2");
    const std::string bom = "\xef\xbb\xbf";
    for (const std::string& text :
         {plain, bom + plain, bom + identity_after("LUT_3D_SIZE 2"), replaced(plain, "\n", "\r\n"),
          replaced(plain, "\n", "\r"), plain.substr(0, plain.size() - 1), replaced(plain, " ", "\t"),
          replaced(plain, "\n", " \n\n  "), replaced(plain, "\n", " # a note\n#\n"),
          replaced(plain, "1", "+10.0E-1"), replaced(plain, "0", "-.0"), replaced(plain, "0", "1e-60"),
          identity_after("BMD_TITLE \"x\"\nLUT_3D_SIZE 2"),
          identity_after("TITLE \"Caf\xe9 #2\"\nlut_3d_size 002"),
          identity_after(
              "DOMAIN_MIN 0 0 0\nLUT_3D_INPUT_RANGE 0 1\nLUT_1D_INPUT_RANGE 0 1\nLUT_3D_SIZE 2")}) {
        CAPTURE(text);
        const Look look = parse(text);
        CHECK(look.curves.empty());
        CHECK(look.grid.nodes == ColourGrid::identity(2).nodes);
        check_near(look({0.1F, 0.5F, 0.8F}), {0.1F, 0.5F, 0.8F});
    }
}

TEST_CASE("domains, ranges and shapers are honoured") {
    const Colour colour{0.25F, 0.5F, 1};
    const auto result = [&](const std::string& text) { return parse(text)(colour); };
    check_near(result(identity_after("LUT_3D_SIZE 2\nDOMAIN_MIN -1 0.25 0\nDOMAIN_MAX 1 0.75 4")),
               {0.625F, 0.5F, 0.25F});
    check_near(result(identity_after("LUT_3D_INPUT_RANGE -1 3\nLUT_3D_SIZE 2")), {0.3125F, 0.375F, 0.5F});
    check_near(result("LUT_1D_SIZE 3\n-1 0 0\n2 0.25 0\n0 0 0.75"), {0.5F, 0.25F, 0.75F});
    check_near(result("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\n0 0 0\n1 1 1"), {0.125F, 0.25F, 0.5F});
    check_near(result(identity_after("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\n"
                                     "LUT_3D_INPUT_RANGE 0 8\n4 4 4\n0 0 0")),
               {0.4375F, 0.375F, 0.25F});
}

TEST_CASE("a table made for video range takes and gives black at 64 and white at 940") {
    const Colour full{0, 0.5F, 1}, video{64 / 1023.0F, 502 / 1023.0F, 940 / 1023.0F};
    const std::string tables = GENERATE(identity_after("LUT_3D_SIZE 2"), "LUT_1D_SIZE 2\n0 0 0\n1 1 1",
                                        identity_after("LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n0 0 0\n1 1 1"));
    check_near(parse("LUT_IN_VIDEO_RANGE\n" + tables)(full), video);
    check_near(parse("LUT_OUT_VIDEO_RANGE\n" + tables)(video), full);
    check_near(parse("LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n" + tables)(full), full);
}

TEST_CASE("a faulty file is refused, with the line and the cause") {
    for (const std::string word : {"nan", "NaN", "inf", "-inf", "1e38", "1e999"}) {
        check_refused("LUT_1D_SIZE 2\r\n\r\n" + word + " 0 0",
                      "line 3: \"" + word + "\" is not a finite number");
    }
    for (const std::string size : {"0", "1", "-2", "2.5", "257", "4294967298"}) {
        check_refused("LUT_3D_SIZE " + size, "line 1: LUT_3D_SIZE must be a whole number from 2 to 256");
    }
    check_refused("LUT_1D_SIZE 65537", "line 1: LUT_1D_SIZE must be a whole number from 2 to 65536");
    check_refused("LUT_3D_SIZE", "line 1: LUT_3D_SIZE takes 1 number, not 0");
    check_refused("LUT_3D_SIZE 2\nLUT_3D_SIZE 2", "line 2: LUT_3D_SIZE is given twice");
    check_refused("LUT_3D_SIZE 256\n0 0 0\n\n", "line 2: the table ends after 1 of its 16777216 rows");
    check_refused(identity_after("LUT_3D_SIZE 2") + "1 1 1", "line 10: the table has more than its 8 rows");
    check_refused("LUT_1D_SIZE 2\n0 0", "line 2: a row takes 3 numbers, not 2");
    check_refused("LUT_1D_SIZE 2\n0 0 0 0", "line 2: a row takes 3 numbers, not 4");
    check_refused("LUT_1D_SIZE 2\n0,5 0 0",
                  "line 2: \"0,5\" is not a number; a .cube file has decimal points");
    check_refused("LUT_1D_SIZE 2\n0 0 \x1b[2J", R"(line 2: "\x1b[2J" is not a number)");
    check_refused("0 0 0", "line 1: LUT_3D_SIZE or LUT_1D_SIZE must come before the rows");
    check_refused("#\nLUT_2D_SIZE 2", "line 2: \"LUT_2D_SIZE\" is not a .cube keyword");
    check_refused(identity_after("LUT_3D_SIZE 2") + "DOMAIN_MAX 2 2 2",
                  "line 10: DOMAIN_MAX must come before");
    check_refused(identity_after("LUT_3D_SIZE 2\nDOMAIN_MIN 0 1 0"), "line 2: the input range's minimum");
    check_refused(identity_after("LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 2 1"),
                  "line 2: the input range's minimum");
    check_refused(identity_after("LUT_3D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2"),
                  "line 2: LUT_1D_INPUT_RANGE is given");
    check_refused(identity_after("DOMAIN_MAX 3 3 3\nLUT_3D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2"),
                  "line 2: this input range contradicts the one on line 1");
    check_refused("TITLE nothing", "not a .cube file");
    check_refused({"\xff\xfeL\0U\0", 6}, "line 1: not a .cube file, which is ASCII or UTF-8");
    check_refused(std::string(2'000'000, '1'), "line 1: not a .cube file");
    check_error(ErrorCode::file_access, "cannot open",
                [] { load_cube(ScratchFolder().file("absent.cube")); });
}

TEST_CASE_METHOD(Saving, "a file holds comments, the size and rows, with red changing fastest") {
    resave(Look(), {2, false, "First\nsecond"});
    CHECK(text() == "# First\n# second\nLUT_3D_SIZE 2\n" +
                        replaced(replaced(identity_rows, "0", "0.000000000"), "1", "1.000000000"));
}

TEST_CASE_METHOD(Saving, "a comment stays a comment, in short lines of ASCII") {
    CHECK(
        resave(Look(), {2, false, "a\nLUT_3D_SIZE 9\r0 0 0\x1b\xc3\xa9" + std::string(600, '1')}).grid.size ==
        2);
    CHECK(mentions(text(), R"(# LUT_3D_SIZE 9\x0d0 0 0\x1b\xc3\xa9)"));
    CHECK_FALSE(mentions(text(), std::string(249, '1')));
}

TEST_CASE_METHOD(Saving, "a grid keeps its size from 33 up, and its nodes") {
    const int size = GENERATE(33, 40);
    const Look look = twisting_look(size), back = resave(look);
    CHECK(warnings.empty());
    REQUIRE(back.grid.size == size);
    for (std::size_t node = 0; node < look.grid.nodes.size(); node += 97) {
        check_near(back.grid.nodes[node], look.grid.nodes[node]);
    }
}

TEST_CASE_METHOD(Saving, "a linear map stays exact where it reaches black and white") {
    const Look look = steep_linear_look(), back = resave(look);
    CHECK(warnings.empty());
    CHECK(back.grid.size == 33);
    for (int level = 0; level < 256; ++level) {
        const Colour colour{level / 255.0F, 0.45F, 0.5F};
        check_near(back(colour), look(colour));
    }
}

TEST_CASE_METHOD(Saving, "strength and `only` are part of the table") {
    Look look = twisting_look(9);
    look.strength = 0.5F;
    look.only = GENERATE(Only::all, Only::tone, Only::colour);
    check_near(resave(look)({0.25F, 0.5F, 0.75F}), look({0.25F, 0.5F, 0.75F}));
}

TEST_CASE_METHOD(Saving,
                 "curves come back from a 1-D file bit for bit, and a 3-D file says how far it is off") {
    const Look look = stepped_look(GENERATE(256, 65536)), back = resave(look, {0, true});
    CHECK(warnings.empty());
    REQUIRE(back.is_per_channel());
    for (int c = 0; c < 3; ++c) {
        CHECK((back.curves[c].values == look.curves[c].values));
    }
    resave(look);
    CHECK(warns_only_of(warnings, "a 1-D table"));
    resave(twisting_look(33), {3});
    CHECK(warns_only_of(warnings, "size 3 misses the look"));
}

TEST_CASE_METHOD(Saving, "a look that cannot be saved as asked leaves the earlier file") {
    write_file(path, bytes_of("earlier"));
    const auto check_unsaved = [&](const Look& look, const CubeOptions& options, const char* cause) {
        check_error(ErrorCode::invalid_argument, cause, [&] { save_cube(look, path, options); });
    };
    check_unsaved(twisting_look(2), {0, true}, "needs a 3-D table");
    check_unsaved({{}, {}, Only::tone}, {0, true}, "needs a 3-D table");
    check_unsaved(Look(), {257}, "2 to 256, not 257");
    check_unsaved(Look(), {1, true}, "2 to 65536, not 1");
    check_unsaved({{}, {}, Only::all, 2}, {}, "strength");
    CHECK(text() == "earlier");
    CHECK(file_names().size() == 1);
}

TEST_CASE_METHOD(Saving, "a decimal-comma locale changes no value and no byte") {
    const Look look = parse("LUT_1D_SIZE 2\n0.5 0.5 0.5\n1 1 1");
    resave(look, {2000, true});
    const std::string in_c_locale = text();

    // A fresh system has no such locale, so this makes the one category that matters.
    write_file(file("charmap"), bytes_of("CHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n"));
    write_file(file("source"), bytes_of("LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\n"
                                        "END LC_NUMERIC\n"));
    run_program("localedef", *this, {"--force", "-f", "./charmap", "-i", "./source", "./comma"});
    setenv("LOCPATH", file(".").c_str(), 1);
    if (std::setlocale(LC_NUMERIC, "comma") == nullptr) {
        return skip("localedef made no locale");
    }
    std::locale::global(std::locale(std::locale::classic(), "comma", std::locale::numeric));
    const std::string half = std::to_string(0.5);
    const Look back = resave(look, {2000, true});
    std::locale::global(std::locale::classic());

    CHECK(half == "0,500000");
    CHECK(back.curves[0].values[0] == 0.5F);
    CHECK((text() == in_c_locale));
}
