#include <bromide/batch.h>

#include "core/harness.h"
#include "reference/looks.h"

using namespace bromide;
using namespace bromide::test;

namespace {

constexpr int width = 75, height = 40, frame_count = 3;

/// Colour frames that lie one after another on the test device.
struct Batch {
    Batch(SampleType type, bool is_planar) {
        const auto size = static_cast<int>(sample_bytes(type));
        const int plane_bytes = width * height * size;
        const PixelFormat format{type};
        const Strides strides = is_planar ? Strides::planar(format, width * size, plane_bytes)
                                          : Strides::interleaved(format, 3 * width * size);
        block = Image<uint8_t>(frame_count * 3 * plane_bytes, 1, 1, device());
        for (int i = 0; i < frame_count; ++i) {
            frames.emplace_back(block.view(), i * 3 * plane_bytes, width, height, format, strides);
            convert(reference::scenery<uint8_t>(width, height, 3, i), frames.back());
        }
    }

    std::vector<ConstPixelView> sources() const { return {frames.begin(), frames.end()}; }

    Image<uint8_t> block;
    std::vector<PixelView> frames;
};

Image<float> floats_of(ConstPixelView pixels) {
    Image<float> floats(width, height, 3);
    convert(pixels, floats);
    return floats;
}

}  // namespace

TEST_CASE("a GPU grades a batch together as it would each frame", "[batch]") {
    const SampleType type = GENERATE(SampleType::uint8, SampleType::float16, SampleType::float32);
    const bool is_planar = GENERATE(false, true);
    const Image<uint8_t> wanted = reference::scenery<uint8_t>(50, 60, 3, 9);
    const Batch batch(type, is_planar), alone(type, is_planar);
    const bool was_done = grade_together(batch.sources(), wanted, batch.frames);
    REQUIRE(was_done == (device().backend() != Backend::host));
    for (int i = 0; i < frame_count; ++i) {
        if (was_done) {
            grade(alone.frames[i], wanted, alone.frames[i]);
        }
        CHECK(reference::largest_difference(floats_of(batch.frames[i]), floats_of(alone.frames[i])) <= 1e-3);
    }
}

TEST_CASE("a batch with options, gaps or HDR floats is left as it is", "[batch]") {
    const Batch batch(SampleType::float32, false);
    const Image<float> before = floats_of(batch.frames[0]);
    Image<float> wanted = reference::scenery<float>(50, 60, 3, 9);
    CHECK_FALSE(grade_together(batch.sources(), wanted, batch.frames, {Method::linear}));
    CHECK_FALSE(
        grade_together({batch.frames[0], batch.frames[2]}, wanted, {batch.frames[0], batch.frames[2]}));
    wanted(0, 0) = 5000;
    CHECK_FALSE(grade_together(batch.sources(), wanted, batch.frames));
    CHECK(reference::largest_difference(floats_of(batch.frames[0]), before) == 0);
}
