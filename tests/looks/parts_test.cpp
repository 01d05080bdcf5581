// The parts of `transfer` that its files do not show well: the preview's sheet, and how it shares out work.

#include <thread>

#include "io/cube_looks.h"
#include "io/foreign_inputs.h"
#include "support/catch.h"
#include "transfer/preview.h"
#include "transfer/workers.h"

using namespace bromide;
using namespace bromide::app;
using namespace bromide::test;

namespace {

PreviewPanel flat_panel(int width, int height, uint8_t level, const std::string& title = "Source") {
    Image<uint8_t> picture(width, height, 3);
    fill(picture, level);
    Histogram counts = histogram(picture);
    return {title, std::move(picture), std::move(counts)};
}

Image<uint8_t> sheet_of(PreviewPanel panel, const Look& look = {}) {
    std::vector<PreviewPanel> panels;
    panels.push_back(std::move(panel));
    return draw_preview(panels, look);
}

}  // namespace

TEST_CASE("a thumbnail is upright RGB, and the mean of what it covers") {
    Image<uint16_t> stored(2048, 8, 2);
    for (int y = 0; y < 8; ++y) {
        for (int x = 0; x < 2048; ++x) {
            stored(x, y, 0) = x % 4 == 0 ? 65535 : 0;
            stored(x, y, 1) = x < 1024 ? 65535 : 0;
        }
    }
    Photo photo{std::move(stored), {}, {}};
    photo.metadata.exif = exif_block({6});
    const Image<uint8_t> reduced = thumbnail(photo.view(), photo.metadata);
    REQUIRE((reduced.width() == 2 && reduced.height() == 512 && reduced.channels() == 3));
    CHECK(reduced(0, 0, 2) == 64);
    CHECK(reduced(1, 511, 0) == 128);
}

TEST_CASE("a thumbnail is in sRGB") {
    const Photo linear{image_of<uint8_t>(1, 1, 1, {51}), with_chunks({gamma_chunk(1)}), {}};
    CHECK(samples_of(thumbnail(linear.view(), linear.metadata)) == Bytes{124, 124, 124});
}

TEST_CASE("every picture is on the sheet, whatever their number, shapes, titles and counts") {
    const int count = GENERATE(1, 3, 4, 8);
    std::vector<PreviewPanel> panels;
    panels.reserve(count);
    for (int i = 0; i < count; ++i) {
        panels.push_back(flat_panel(i % 2 == 0 ? 512 : 1, i % 3 == 0 ? 1 : 300, static_cast<uint8_t>(201 + i),
                                    std::string(20 * i, static_cast<char>(60 * i))));
    }
    panels[0].counts = Histogram(SampleType::uint16, 1);
    const Histogram levels = histogram(draw_preview(panels, twisting_look(5)));
    for (const PreviewPanel& panel : panels) {
        CHECK(levels.count(panel.picture(0, 0)) >=
              uint64_t{1} * panel.picture.width() * panel.picture.height());
    }
}

TEST_CASE("the title and the counts are drawn in their own panel, and the look in the last") {
    const Image<uint8_t> plain = sheet_of(flat_panel(64, 48, 100));
    const auto changed_halves = [&](const Image<uint8_t>& sheet) {
        const auto differs = [&](int left) {
            const Box half{left, 0, plain.width() / 2, plain.height()};
            return largest_difference<uint8_t>({plain.region(half), Device()},
                                               {sheet.region(half), Device()}) > 0;
        };
        return std::pair(differs(0), differs(plain.width() / 2));
    };
    PreviewPanel recounted = flat_panel(64, 48, 100);
    recounted.counts = flat_panel(64, 48, 200).counts;
    const Image<uint8_t> with_other_counts = sheet_of(std::move(recounted));
    CHECK(changed_halves(with_other_counts) == std::pair(true, false));
    CHECK(changed_halves(sheet_of(flat_panel(64, 48, 100, "Result"))) == std::pair(true, false));
    CHECK(changed_halves(sheet_of(flat_panel(64, 48, 100), stepped_look(256))) == std::pair(false, true));
}

TEST_CASE("the last frames of a batch share the cores that the others have left") {
    set_host_threads(16);
    const std::size_t tail = GENERATE(1, 2, 10);
    const std::vector<SourceFile> frames(48 + tail);
    Workers workers(frames, 16, 1);
    const int expected = tail == 1 ? 16 : tail == 2 ? 8 : 2;
    int at_first = 0;
    std::vector<int> at_last(tail);
    std::atomic<bool> started = false;
    std::atomic<std::size_t> answered = 0;
    // The limit is reached only if the test fails.
    const auto wait_until = [](const auto& done) {
        for (int tries = 0; tries < 60'000 && !done(); ++tries) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    };
    workers.run(0, frames.size(), [&](std::size_t frame) {
        if (frame == 0) {
            at_first = workers.threads_each();
            started = true;
        }
        wait_until([&] { return started.load(); });
        if (frame >= 48) {
            wait_until([&] { return workers.threads_each() >= expected; });
            at_last[frame - 48] = workers.threads_each();
            ++answered;
            wait_until([&] { return answered == tail; });
        }
    });
    set_host_threads(0);
    CHECK(at_first == 1);
    CHECK(at_last == std::vector<int>(tail, expected));
}
