// The Func-level blocks in the ways that Bromide's own generators do not use them: compiled just in time,
// stored in full, fused into a consumer's pure stage, and with no schedule at all.

#include <bromide/halide/histogram.h>
#include <bromide/halide/scan.h>
#include <bromide/halide/table.h>
#include <bromide/halide/transfer.h>
#include <bromide/halide/transpose.h>

#include <cstdlib>
#include <cstring>

#include "reference/difference.h"
#include "reference/noise.h"
#include "reference/photo_ops.h"
#include "reference/primitives.h"
#include "support/catch.h"

namespace blocks = bromide::halide;
namespace reference = bromide::reference;
using bromide::Image;
using Halide::Func;

CATCH_TRANSLATE_EXCEPTION(const Halide::Error& error) {
    return error.what();
}

namespace {

/// Ends the program as skipped when the backend is absent.
Halide::Target target() {
    const char* variable = std::getenv("BROMIDE_TEST_DEVICE");
    const std::string name = variable != nullptr ? variable : "host";
    for (const bromide::BackendSurvey& survey : bromide::survey_backends()) {
        if (name == to_string(survey.backend) && survey.devices.empty()) {
            bromide::test::skip(survey.why_absent);
            std::exit(77);
        }
    }
    return Halide::Target(name == "host" ? "host" : "host-" + name);
}

template <class T>
Halide::Buffer<T> buffer_of(Image<T>& image) {
    return Halide::Buffer<T>(image.data(), image.width() * image.channels(), image.height());
}

/// Halide checks that a block reads nothing outside the image, unless it is told `with_edges`.
template <class T>
Func func_of(Image<T>& image, bool with_edges = false) {
    Halide::Buffer<T> buffer = buffer_of(image);
    buffer.set_host_dirty();
    return with_edges ? Halide::BoundaryConditions::repeat_edge(buffer) : Func(buffer);
}

template <class T>
blocks::Shape shape_of(const Image<T>& image) {
    return {image.width(), image.height(), image.channels()};
}

enum class Use { fused, stored, unscheduled };

/// Runs the block under a stage that adds one, and takes that off again.
template <class T>
void check_block(const blocks::Block& block, const Image<T>& expected, Use use) {
    const Halide::Var x("x"), y("y");
    Func after("after");
    after(x, y) = block.result()(x, y) + 1;
    after.output_buffer().dim(0).set_min(0).dim(1).set_min(0);
    if (use == Use::fused) {
        block.schedule(after);
    } else if (use == Use::stored) {
        block.schedule();
    } else {
        for (Func stage : block.stages()) {
            stage.compute_root();
        }
    }

    Image<T> actual(expected.width(), expected.height(), expected.channels());
    Halide::Buffer<T> buffer = buffer_of(actual);
    after.realize(buffer, target());
    buffer.copy_to_host();
    buffer.for_each_value([](T& value) { value -= 1; });
    CHECK(reference::largest_difference(actual, expected) == 0);
}

Use each_use() {
    // A GPU's compiler is slow, and the other uses add nothing there.
    return target().has_gpu_feature() ? Use::fused : GENERATE(Use::fused, Use::stored, Use::unscheduled);
}

void check_refusal(const std::string& words, const std::function<void()>& action) {
    std::string message;
    try {
        action();
    } catch (const Halide::CompileError& error) {
        message = error.what();
    }
    CAPTURE(message);
    CHECK(message.find(words) != std::string::npos);
}

}  // namespace

TEST_CASE("scan blocks") {
    const Use use = each_use();
    Image<uint32_t> image = reference::noise<uint32_t>(1001, 70, 3, 1);
    check_block(blocks::scan_x(func_of(image), shape_of(image), target()),
                reference::scan(image, bromide::Axis::x, bromide::Scan::inclusive), use);
    check_block(blocks::scan_y(func_of(image), shape_of(image), target(), {Halide::cast<bool>(1)}),
                reference::scan(image, bromide::Axis::y, bromide::Scan::exclusive), use);
}

TEST_CASE("table block") {
    const Use use = each_use();
    Image<uint16_t> image = reference::noise<uint16_t>(203, 131, 3, 2);
    const blocks::Block table =
        blocks::summed_area_table(func_of(image), shape_of(image), Halide::UInt(64), target());
    check_block(table, reference::summed_area_table<uint64_t>(image), use);
    CHECK(table.stage(target().has_gpu_feature() ? "edges" : "tops").defined());
    CHECK_THROWS_AS(table.stage("no such stage"), std::out_of_range);
}

TEST_CASE("transpose block") {
    const Use use = each_use();
    const int channels = GENERATE(1, 3);
    Image<uint8_t> image = reference::noise<uint8_t>(203, 131, channels, 3);
    check_block(
        blocks::transpose(func_of(image, target().has_gpu_feature()), channels, target(), {0, {}, true}),
        reference::transpose(image), use);
}

TEST_CASE("histogram block") {
    const Use use = each_use();
    Image<uint8_t> image = reference::noise<uint8_t>(203, 131, 3, 4);
    check_block(blocks::histogram(func_of(image, target().has_gpu_feature()), 256, shape_of(image), target()),
                reference::histogram(image), use);
}

TEST_CASE("lookup block") {
    const Use use = each_use();
    Image<uint8_t> image = reference::noise<uint8_t>(203, 131, 3, 5);
    const Halide::Var level("level"), channel("channel");
    Func invert("invert");
    invert(level, channel) = Halide::cast<uint8_t>(Halide::select(channel < 2, 255 - level, level));
    const bromide::TransferFunction inverse{{1, 0}, 0, 255, 0, 255};
    check_block(blocks::lookup(func_of(image), invert, shape_of(image), target()),
                reference::transfer(image, {inverse, inverse}), use);
}

TEST_CASE("a tuning leaves the result alone") {
    Image<uint16_t> image = reference::noise<uint16_t>(203, 131, 3, 6);
    blocks::TableOptions table;
    table.gpu = {54, 8, 0, 4, 3, 2};
    check_block(blocks::summed_area_table(func_of(image), shape_of(image), Halide::UInt(64), target(), table),
                reference::summed_area_table<uint64_t>(image), Use::fused);
    blocks::TransposeOptions turn;
    turn.gpu = {96, 24, 40};
    check_block(blocks::transpose(func_of(image, target().has_gpu_feature()), 3, target(), turn),
                reference::transpose(image), Use::fused);
}

TEST_CASE("a tuning that is out of range is refused by name") {
    const Halide::Target gpu("host-opencl");
    Image<uint32_t> image = reference::noise<uint32_t>(8, 8, 3, 7);
    const auto table = [&](const blocks::TableTuning& tuning) {
        blocks::TableOptions options;
        options.gpu = tuning;
        return blocks::summed_area_table(func_of(image), shape_of(image), Halide::UInt(32), gpu, options);
    };
    check_refusal("tile_width must be a multiple of 6, not 100", [&] { table({100}); });
    check_refusal("bytes of shared memory", [&] { table({384, 64}); });

    blocks::ScanOptions options;
    options.gpu.block_threads = 2048;
    check_refusal("block_threads must be 32 to 1024, not 2048",
                  [&] { blocks::scan_y(func_of(image), shape_of(image), gpu, options); });
}
