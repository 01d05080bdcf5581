#include <bromide/bromide.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>

#include "embedding/chosen_device.h"
#include "reference/noise.h"
#include "support/errors.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// Noise with a period of 251 rows, because so much of it would take longer to draw than to process.
Image<uint8_t> large_photo(int width, int height) {
    const Image<uint8_t> band = reference::noise<uint8_t>(width, 251, 3, 1);
    Image<uint8_t> photo(width, height, 3);
    for (int y = 0; y < height; y += band.height()) {
        const int rows = std::min(band.height(), height - y);
        copy(band.region({0, 0, width, rows}), photo.region({0, y, width, rows}));
    }
    return photo;
}

}  // namespace

TEST_CASE("a 64-bit table of 100 megapixels of RGB is right throughout its 2.4 GB", "[.large]") {
    const Device device = open_or_skip();
    constexpr int side = 10'000, samples = 3 * side;
    const Image<uint8_t> photo = large_photo(side, side);
    const Image<uint64_t> table = summed_area_table(photo.to(device));

    std::vector<uint64_t> expected(samples + 3), actual(samples + 3);
    int wrong_rows = 0;
    for (int y = 0; y <= side; ++y) {
        copy(table.region({0, y, side + 1, 1}), View<uint64_t>(actual.data(), side + 1, 1, 3));
        wrong_rows += actual == expected ? 0 : 1;
        const uint8_t* row = photo.row(y % side);
        uint64_t running[3] = {};
        for (int i = 0; i < samples; ++i) {
            expected[i + 3] += running[i % 3] += row[i];
        }
    }
    CHECK(wrong_rows == 0);

    // A whole transfer of over 2 GiB, and an op on a region that starts beyond that.
    const Image<uint64_t> on_host = table.to(Device());
    CHECK(on_host(side, side, 2) == actual.back());
    const View<const uint64_t> corner = table.region({side, side, 1, 1});
    CHECK(add(corner, corner).to(Device())(0, 0, 2) == 2 * actual.back());
}

TEST_CASE("a transfer of 240 megapixels maps every sample", "[.large]") {
    const Device device = open_or_skip();
    const Image<uint8_t> photo = large_photo(20'000, 12'000);
    Image<uint8_t> dim = reference::noise<uint8_t>(300, 200, 3, 2);
    std::for_each(dim.data(), dim.data() + 300 * 200 * 3, [](uint8_t& level) { level = 20 + level / 3; });

    Image<uint8_t> result = photo.to(device);
    const Histogram counts = histogram(result);
    const std::vector<TransferFunction> curves = match(counts, histogram(dim));
    transfer(result, curves, result);
    result = result.to(Device());

    const uint8_t *before = photo.data(), *after = result.data();
    for (int c = 0; c < 3; ++c) {
        std::vector<uint64_t> seen(256);
        uint8_t expected[256];
        for (int level = 0; level < 256; ++level) {
            expected[level] = static_cast<uint8_t>(std::lround(curves[c](level)));
        }
        uint64_t wrong = 0;
        for (std::size_t i = c; i < std::size_t{720'000'000}; i += 3) {
            ++seen[before[i]];
            wrong += after[i] != expected[before[i]];
        }
        for (int level = 0; level < 256; ++level) {
            wrong += counts.count(level, c) != seen[level];
        }
        CHECK(expected[255] == 105);
        CHECK(wrong == 0);
    }
}

TEST_CASE("beyond the limit an op refuses before it touches a pixel", "[host]") {
    // Address space alone: to read or write it would be a fault.
    constexpr int side = 47'000;
    constexpr std::size_t bytes = std::size_t{side + 1} * (side + 1) * 12;
    auto* memory = static_cast<uint8_t*>(
        mmap(nullptr, 2 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    REQUIRE(memory != MAP_FAILED);  // NOLINT(performance-no-int-to-ptr)
    const View<const uint8_t> levels(memory, side, side);
    const View<const float> floats(reinterpret_cast<float*>(memory), side, side);
    const View<uint8_t> levels_out(memory + bytes, side, side);
    const View<float> floats_out(reinterpret_cast<float*>(memory + bytes), side, side);
    const View<uint64_t> table(reinterpret_cast<uint64_t*>(memory + bytes), side + 1, side + 1);

    const std::string words = "47000x47000x1 spans 2209000000 samples, and the most on host is 2146435072";
    check_error(ErrorCode::too_large, words, [&] { summed_area_table(levels, table); });
    check_error(ErrorCode::too_large, words, [&] { scan(floats, floats_out); });
    check_error(ErrorCode::too_large, words, [&] { transpose(levels, levels_out); });
    check_error(ErrorCode::too_large, words, [&] { box_blur(levels, 3, levels_out); });
    check_error(ErrorCode::too_large, words, [&] { smooth(levels, levels_out, 2); });
    check_error(ErrorCode::too_large, words, [&] { smooth_along(floats, floats_out, Axis::x, 2); });
    check_error(ErrorCode::too_large, words, [&] { diffusion(floats, floats_out, 1); });
    const View<float> tensors(floats_out.data(), side, side, 3);
    check_error(ErrorCode::too_large, words, [&] { structure_tensors(levels, tensors); });
    const View<const uint8_t> far_apart(memory, 1, 2, 1, 1'500'000'000);
    check_error(ErrorCode::too_large, "1x2x1 spans 3000000000 samples", [&] { transpose(far_apart); });
    check_error(ErrorCode::too_large, "2 rows at a stride of",
                [&] { View<float>(floats_out.data(), 1, 2, 1, std::ptrdiff_t{1} << 62); });
    munmap(memory, 2 * bytes);
}
