#include "pipeline_call.h"

#include <bromide/bromide.h>

#include "support/catch.h"
#include "support/errors.h"
#include "support/images.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// The scan takes an image, a bool and two ints, in that order.
struct ScanCall {
    Image<float> image = image_of<float>({1, 2, 3}), sums{3, 1};
    detail::RawView in = image.view().raw(), out = sums.view().raw();
    detail::PipelineCall call{{"scan", SampleType::float32, SampleType::float32, 1, "small"}, Device()};

    detail::PipelineCall& with_inputs() {
        return call.input("input", in)
            .scalar("exclusive", false)
            .scalar("threads", 1)
            .scalar("cache_bytes", 0);
    }

    template <class Action>
    void check_refused(const std::string& words, const Action& action) {
        check_error(ErrorCode::invalid_argument, words, action);
        CHECK(samples_of(sums) == std::vector<float>{0, 0, 0});
    }
};

}  // namespace

TEST_CASE_METHOD(ScanCall, "a call with the generator's names runs", "[call]") {
    with_inputs().output("output", out).run();
    CHECK(samples_of(sums) == std::vector<float>{1, 3, 6});
    CHECK(samples_of(scan(image, Axis::x)) == samples_of(sums));
}

TEST_CASE_METHOD(ScanCall, "a call that does not fit its pipeline is refused", "[call]") {
    SECTION("a wrong name") {
        const std::string name = GENERATE("image", "inpu", "inputs", "");
        check_refused("takes the input input next, not the input " + name, [&] { call.input(name, in); });
    }
    SECTION("a wrong order") {
        check_refused("takes the scalar exclusive next, not the scalar threads",
                      [&] { call.input("input", in).scalar("threads", 1); });
    }
    SECTION("a wrong kind") {
        check_refused("not the scalar input", [&] { call.scalar("input", 1); });
    }
    SECTION("an image given as a plain buffer") {
        check_refused("input_lead next", [&] { call.whole_input("input", in).scalar("exclusive", false); });
    }
    SECTION("a scalar of the wrong type") {
        check_refused("takes exclusive as bool, not as int32",
                      [&] { call.input("input", in).scalar("exclusive", 0); });
    }
    SECTION("samples of the wrong size") {
        const Image<uint16_t> small(3, 1);
        check_refused("takes output as float32, not as samples of 16 bits",
                      [&] { with_inputs().output("output", small.view().raw()); });
    }
    SECTION("a missing input") {
        check_refused("was not given exclusive",
                      [&] { call.input("input", in).whole_output("output", out).run(); });
    }
    SECTION("a missing output") {
        check_refused("was not given output", [&] { with_inputs().scalar("output_lead", 0).run(); });
    }
    SECTION("one too many") {
        with_inputs().output("output", out);
        check_refused("takes no more inputs", [&] { call.scalar("extra", 1); });
        check_refused("takes no more outputs", [&] { call.whole_output("extra", out); });
    }
}
