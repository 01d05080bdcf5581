// Runs on Oclgrind, a simulator that reports what a kernel may not do: reading a write-only buffer, leaving
// its memory, or racing with another thread. ctest fails on any such report.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <bromide/bromide.h>
#include <bromide/match_histograms.h>
#include <bromide/opencl.h>

#include "embedding/chosen_device.h"
#include "reference/difference.h"
#include "reference/looks.h"
#include "reference/noise.h"
#include "support/catch.h"
#include "support/images.h"

using namespace bromide;
using namespace bromide::test;

namespace {

Device simulator() {
    const Device device = open_or_skip("opencl");
    REQUIRE(device.name() == "Oclgrind Simulator");
    return device;
}

/// Pixels in a buffer that kernels may write and not read.
template <class T>
struct WriteOnly {
    cl_mem memory;
    View<T> view;

    explicit WriteOnly(const Image<T>& pixels) {
        const Image<T> probe(1, 1, 1, simulator());
        cl_context context = nullptr;
        clGetMemObjectInfo(opencl_place(probe).buffer, CL_MEM_CONTEXT, sizeof(void*), &context, nullptr);
        memory = clCreateBuffer(context, CL_MEM_WRITE_ONLY, pixels.row_stride() * pixels.height() * sizeof(T),
                                nullptr, nullptr);
        view = opencl_view<T>(simulator(), {memory}, pixels.width(), pixels.height(), pixels.channels(),
                              pixels.row_stride());
        copy(pixels, view);
    }
    WriteOnly(const WriteOnly&) = delete;
    WriteOnly& operator=(const WriteOnly&) = delete;
    ~WriteOnly() { clReleaseMemObject(memory); }
};

}  // namespace

TEST_CASE("a write-only buffer serves as any op's output, and as an input") {
    const Image<uint8_t> image = reference::noise<uint8_t>(24, 5, 3, 1), there = image.to(simulator());

    const WriteOnly<uint64_t> counts(Image<uint64_t>(256, 3));
    histogram(there, counts.view);
    CHECK(samples_of(counts.view) == samples_of(histogram(image).counts()));

    const WriteOnly<uint32_t> table(Image<uint32_t>(25, 6, 3));
    summed_area_table(there, table.view);
    CHECK(samples_of(table.view) == samples_of(summed_area_table<uint32_t>(image)));

    const WriteOnly<uint8_t> sums(image);
    const uint64_t held = simulator().counters().allocations;
    simulator().release_cached_memory();
    add(there, there, sums.view);
    CHECK(simulator().counters().allocations == held);
    add(sums.view, there, sums.view);
    CHECK(samples_of(sums.view) == samples_of(add(add(image, image), image)));
}

TEMPLATE_TEST_CASE("ops work in place", "", uint8_t, uint16_t, float) {
    Image<TestType> image = reference::noise<TestType>(23, 5, 3, 2), there = image.to(simulator());
    const TransferFunction inverse{{1, 0}, 0, 255, 0, 255};
    for (Image<TestType>* pixels : {&image, &there}) {
        add(*pixels, *pixels, *pixels);
        transfer(*pixels, inverse, *pixels);
    }
    CHECK(reference::largest_difference(there.to(Device()), image) < 1e-4);
}

TEST_CASE("filters that keep sums in shared memory stay inside their images") {
    const Image<uint8_t> image = reference::noise<uint8_t>(45, 24, 3, 3), there = image.to(simulator());
    const Box box{1, 1, 43, 22};
    for (const int radius : {1, 9}) {
        CHECK(samples_of(box_blur(there.region(box), radius)) ==
              samples_of(box_blur(image.region(box), radius)));
    }
    const Box corner{38, 18, 7, 6};
    CHECK(reference::largest_difference(local_statistics(there.region(corner), 2).variance.to(Device()),
                                        local_statistics(image.region(corner), 2).variance) < 0.01);
    const auto guided = [&](const Image<uint8_t>& pixels) {
        return guided_filter(pixels.region(corner), pixels.region(corner), 2, 0.01F).to(Device());
    };
    CHECK(reference::largest_difference(guided(there), guided(image)) <= 1);
}

TEMPLATE_TEST_CASE("frames are matched in place", "", uint8_t, float) {
    const Image<TestType> look = reference::noise<TestType>(9, 4, 3, 1);
    Image<TestType> image = reference::noise<TestType>(23, 6, 3, 2), there = image.to(simulator());
    const MatchOptions options{2, 1, 40};
    match_histograms(image, look, image, options);
    match_histograms(there, look.to(simulator()), there, options);
    CHECK(reference::largest_difference(there.to(Device()), image) < 1e-6);
}

TEST_CASE("16-bit levels are counted in shared memory") {
    const Image<uint16_t> image = reference::noise<uint16_t>(23, 5, 1, 2);
    CHECK(samples_of(histogram(image.to(simulator())).counts()) == samples_of(histogram(image).counts()));
}

TEST_CASE("pixels of other layouts are converted and graded in place") {
    const PixelFormat bgra{SampleType::uint8, Channels::bgr, AlphaKind::premultiplied};
    const PixelFormat halves{SampleType::float16, Channels::rgb, AlphaKind::none, Encoding::linear};
    const PreparedLook look(Look{{}, reference::twisted_grid(3, 1)});
    for (const PixelFormat& format : {bgra, halves}) {
        PixelBuffer pixels = reference::noise(9, 3, format, 1), there = pixels.to(simulator());
        apply_look(pixels, look, pixels);
        apply_look(there, look, there);
        CHECK(reference::largest_difference(there.to(Device()), pixels) <=
              2 * reference::one_step(format.type));
    }
}

TEST_CASE("convert writes into a write-only buffer, and refuses to read one") {
    const PixelFormat bgr{SampleType::uint8, Channels::bgr};
    const Image<uint8_t> image = reference::noise<uint8_t>(8, 3, 3, 1);
    Image<uint8_t> there = image.to(simulator());
    const WriteOnly<uint8_t> out(Image<uint8_t>(8, 3, 3));
    convert(there, PixelView(out.view, bgr));
    CHECK(Image<uint8_t>(out.view, Device())(5, 2, 0) == image(5, 2, 2));
    CHECK_THROWS_WITH(convert(PixelView(out.view, bgr), there), Catch::Contains("CL_MEM_WRITE_ONLY"));
}

TEST_CASE("the solver and the tensors, which update their planes in place") {
    const Image<float> image = reference::noise<float>(70, 26, 1, 3), there = image.to(simulator());
    SmoothOptions options;
    options.max_iterations = 2;
    const auto smoothed = [&](const Image<float>& pixels) {
        return smooth(pixels, 1, {estimate_tensors(pixels, {0.5F})}, options).image.to(Device());
    };
    CHECK(reference::largest_difference(smoothed(there), smoothed(image)) < 1e-3);
}
