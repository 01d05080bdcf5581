#define CATCH_CONFIG_RUNNER
#include <iostream>

#include "support/catch.h"

namespace {

bool skipped = false;
bool checked_nothing = false;

#if CATCH_VERSION_MAJOR >= 3
using Listener = Catch::EventListenerBase;
constexpr auto fail_if_a_filter_matches_nothing = Catch::WarnAbout::UnmatchedTestSpec;
#else
using Listener = Catch::TestEventListenerBase;
constexpr auto fail_if_a_filter_matches_nothing = Catch::WarnAbout::NoTests;
#endif

struct AssertionCounter : Listener {
    using Listener::Listener;

    void testRunEnded(const Catch::TestRunStats& run) override {
        checked_nothing = run.totals.assertions.total() == 0;
    }
};

}  // namespace

CATCH_REGISTER_LISTENER(AssertionCounter)

void bromide::test::skip(const std::string& why) {
    std::cout << "skipped: " << why << '\n';
    skipped = true;
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
    Catch::Session session;
    session.configData().warnings = fail_if_a_filter_matches_nothing;
    if (session.run(argc, argv) != 0) {
        return 1;
    }
    if (checked_nothing && !skipped) {
        std::cout << "FAILED: nothing was checked\n";
        return 1;
    }
    return skipped ? 77 : 0;
}
