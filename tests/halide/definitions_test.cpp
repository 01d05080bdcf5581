#include "halide/definitions.h"

#include <filesystem>

using namespace bromide;
using namespace bromide::test;
namespace fs = std::filesystem;

CATCH_TRANSLATE_EXCEPTION(const Halide::Error& error) {
    return error.what();
}

Image<double> test::evaluate(const Halide::Func& defined, int columns, int rows, int channels) {
    const Halide::Var x("x"), y("y"), c("c");
    std::vector<Halide::Expr> place{x, y, c};
    place.resize(defined.dimensions());
    Halide::Func as_doubles;
    as_doubles(x, y, c) = Halide::cast<double>(defined(place));
    const Halide::Buffer<double> samples = as_doubles.realize({columns, rows, channels});

    Image<double> image(columns, rows, channels);
    samples.for_each_element([&](int i, int j, int k) { image(i, j, k) = samples(i, j, k); });
    return image;
}

TEST_CASE("each op's folder has a plain definition, and the library agrees with it") {
    DefinitionChecks checks = op_definition_checks();
    checks.merge(look_definition_checks());

    std::size_t folders = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(BROMIDE_GENERATORS_DIR)) {
        const fs::path& folder = entry.path();
        if (fs::exists(folder / "generator.cpp")) {
            ++folders;
            const std::string name = folder.filename();
            DYNAMIC_SECTION(name) {
                REQUIRE(fs::exists(folder / "definition.h"));
                const bool has_a_check = checks.count(name) == 1;
                REQUIRE(has_a_check);
                checks.at(name)();
            }
        }
    }
    CHECK(folders == checks.size());
}
