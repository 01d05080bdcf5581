#define CATCH_CONFIG_RUNNER
#include <iostream>

#include "support/catch.h"

namespace {

bool skipped = false;

}  // namespace

void bromide::test::skip(const std::string& why) {
    std::cout << "skipped: " << why << '\n';
    skipped = true;
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
    if (Catch::Session().run(argc, argv) != 0) {
        return 1;
    }
    return skipped ? 77 : 0;
}
