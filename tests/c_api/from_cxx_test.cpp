// What only C++ can check: that the C API gives the C++ library's results, and that it stops exceptions.

#include <bromide/bromide_c.h>
#include <bromide/grading.h>

#include <thread>

#include "support/catch.h"

extern "C" {
#include "scenes.h"
}

using namespace bromide;

TEST_CASE("each method's constant names that method") {
    const Picture source = scene();
    Picture reference = edited_scene(), from_c, from_cxx;
    // No two methods agree on an edit that is not a straight line.
    for (auto& row : reference.at) {
        for (auto& colour : row) {
            colour[0] = static_cast<uint8_t>(colour[0] * colour[0] / 255);
        }
    }
    const bromide_pixels in = rgb(&source), wanted = rgb(&reference), out = rgb(&from_c);
    for (const auto& [constant, method] : {std::pair(BROMIDE_METHOD_HISTOGRAM, Method::histogram),
                                           {BROMIDE_METHOD_LINEAR, Method::linear},
                                           {BROMIDE_METHOD_DISTRIBUTION, Method::distribution},
                                           {BROMIDE_METHOD_LIGHT, Method::light},
                                           {BROMIDE_METHOD_NATURAL, Method::natural},
                                           {BROMIDE_METHOD_LOCAL, Method::local},
                                           {BROMIDE_METHOD_PAIR, Method::pair},
                                           {BROMIDE_METHOD_AUTO, Method::automatic}}) {
        CAPTURE(constant);
        bromide_grade_options options = bromide_default_grade_options();
        options.method = constant;
        REQUIRE(bromide_grade(&in, &wanted, &out, &options, nullptr, nullptr) == BROMIDE_OK);
        grade({&source, WIDTH, HEIGHT, {}}, {&reference, WIDTH, HEIGHT, {}}, {&from_cxx, WIDTH, HEIGHT, {}},
              {method});
        CHECK(distance(&from_c, &from_cxx) == 0);
    }
}

TEST_CASE("an exception from a callback becomes a status") {
    const Picture picture = scene();
    Picture result;
    const bromide_pixels in = rgb(&picture), out = rgb(&result);
    const auto with = [&](bromide_progress_fn progress) {
        return bromide_grade(&in, &in, &out, nullptr, progress, nullptr);
    };

    CHECK(with([](double, void*) -> bromide_status { throw std::logic_error("a mistake"); }) ==
          BROMIDE_UNEXPECTED);
    CHECK(bromide_last_error() == std::string("a mistake"));
    CHECK(with([](double, void*) -> bromide_status { throw std::bad_alloc(); }) == BROMIDE_OUT_OF_MEMORY);
    CHECK(with([](double, void*) -> bromide_status { throw 1; }) == BROMIDE_UNEXPECTED);
}

TEST_CASE("each thread has its own error") {
    REQUIRE(bromide_set_host_threads(-1) == BROMIDE_INVALID_ARGUMENT);
    std::string before, after;
    std::thread([&] {
        before = bromide_last_error();
        bromide_set_host_threads(-2);
        after = bromide_last_error();
    }).join();
    CHECK(before.empty());
    CHECK(after.find("-2") != std::string::npos);
    CHECK(std::string(bromide_last_error()).find("-1") != std::string::npos);
}
