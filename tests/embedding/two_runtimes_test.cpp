// A program with Halide pipelines, a runtime and handlers of its own.

#include <HalideBuffer.h>
#include <bromide/bromide.h>

#include "embedding/chosen_device.h"
#include "pipeline_call.h"
#include "support/errors.h"
#include "support/images.h"

extern "C" {
int ramp_host(int slope, halide_buffer_t* ramp);
int ramp_cuda(int slope, halide_buffer_t* ramp);
int ramp_opencl(int slope, halide_buffer_t* ramp);
}

using namespace bromide;
using namespace bromide::test;

namespace {

std::vector<std::string> own_errors;
int own_loops = 0;

void set_own_handlers() {
    own_errors.clear();
    own_loops = 0;
    halide_set_error_handler(
        [](void* /*context*/, const char* message) { own_errors.emplace_back(message); });
    halide_set_custom_do_par_for(
        [](void* context, halide_task_t task, int first, int count, uint8_t* closure) {
            ++own_loops;
            return halide_default_do_par_for(context, task, first, count, closure);
        });
}

}  // namespace

TEST_CASE("each runtime keeps its own errors") {
    set_own_handlers();
    Halide::Runtime::Buffer<int> ramp(16, 16);
    CHECK(ramp_host(0, ramp) == halide_error_code_param_too_small);
    REQUIRE(own_errors.size() == 1);
    CHECK_THAT(own_errors[0], Catch::Matchers::StartsWith("Parameter slope"));

    // Wrappers let nothing wrong reach a pipeline, so this goes round them with an input that has no memory.
    const Image<float> image(64, 64);
    detail::RawView nowhere = image.view().raw();
    nowhere.memory = nullptr;
    check_error(ErrorCode::device_failure, "host pointer", [&] {
        detail::PipelineCall({"add", SampleType::float32, SampleType::float32, 1}, Device())
            .input("first", nowhere)
            .input("second", nowhere)
            .output("output", image.view().raw())
            .run();
    });
    CHECK(own_errors.size() == 1);
}

TEST_CASE("each runtime keeps its own threads") {
    set_own_handlers();
    halide_set_num_threads(7);
    set_host_threads(3);
    const Image<float> large(2000, 2000);
    add(large, large);
    CHECK(own_loops == 0);
    CHECK(halide_get_num_threads() == 7);

    Halide::Runtime::Buffer<int> ramp(16, 16);
    CHECK(ramp_host(2, ramp) == 0);
    CHECK(ramp(15, 15) == 60);
    CHECK(own_loops == 1);
}

TEST_CASE("both runtimes use one device in turn") {
    const Device device = open_or_skip();
    set_own_handlers();
    const auto own = device == Device()                  ? ramp_host
                     : device.backend() == Backend::cuda ? ramp_cuda
                                                         : ramp_opencl;
    const Image<float> values = image_of<float>({1, 2}, device);
    for (int slope : {1, 2}) {
        Halide::Runtime::Buffer<int> ramp(16, 16);
        REQUIRE(own(slope, ramp) == 0);
        REQUIRE(ramp.copy_to_host() == 0);
        CHECK(ramp(15, 15) == 30 * slope);
        CHECK(samples_of(add(values, values)) == std::vector<float>{2, 4});
    }
    CHECK(own_errors.empty());
}
