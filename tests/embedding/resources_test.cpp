#include <bromide/bromide.h>
#include <sys/resource.h>

#include "embedding/chosen_device.h"
#include "embedding/process.h"
#include "support/errors.h"
#include "support/images.h"

using namespace bromide;
using namespace bromide::test;

namespace {

constexpr std::size_t mebibyte = 1 << 20;

/// Ten calls, one of which fails, on a size that depends on `round`. Returns whether the result is right.
bool mixed_calls(const Device& device, int round) {
    const int width = 8 + round * 7 % 57, height = 3 + round % 13;
    Image<uint8_t> image(width, height, 3, device);
    fill(image, 3);
    const Image<uint8_t> turned = transpose(add(image, image));
    const Image<uint8_t> mapped = transfer(turned, TransferFunction());
    const Image<uint32_t> sums = scan(summed_area_table<uint32_t>(mapped), Axis::y);
    const Histogram counts = histogram(mapped);
    try {
        add(image, Image<uint8_t>(1, 1, 1, device));
        return false;
    } catch (const Error&) {
        const int level = samples_of(mapped)[0];
        return counts.count(level) == static_cast<uint64_t>(width) * height &&
               samples_of(sums).back() == static_cast<uint32_t>(level * height * width * (width + 1) / 2);
    }
}

}  // namespace

TEST_CASE("the cache of freed blocks keeps to its limit", "[gpu]") {
    const Device device = open_or_skip();
    device.release_cached_memory();
    device.set_cache_limit(8 * mebibyte);
    std::size_t most_held = 0;
    for (int rows = 1; rows <= 40; ++rows) {
        Image<uint8_t> image(1 << 18, rows, 1, device, uninitialized);
        image = {};
        most_held = std::max(most_held, device.counters().bytes_held);
    }
    CHECK(most_held <= 8 * mebibyte);
    CHECK(device.counters().bytes_held > 0);
    device.set_cache_limit(0);
    CHECK(device.counters().bytes_held == 0);
    CHECK(mixed_calls(device, 1));
    CHECK(device.counters().bytes_held == 0);
    device.set_cache_limit(256 * mebibyte);
}

// It takes all of the GPU's memory for a moment, so only the fake driver and a run by name do this.
TEST_CASE("a full GPU is an error for Images and for scratch, and works again afterwards", "[.full]") {
    const Device device = open_or_skip();
    const Image<uint8_t> image(8000, 4000, 1, device);
    Image<uint64_t> table(8001, 4001, 1, device);
    summed_area_table(image, table);
    device.sync();
    device.release_cached_memory();

    std::vector<Image<uint8_t>> ballast;
    for (int rows : {1 << 16, 1 << 10, 1 << 4}) {
        check_error(ErrorCode::out_of_memory, "has no room", [&] {
            while (device.counters().bytes_held <= device.info().memory_bytes) {
                ballast.emplace_back(1 << 14, rows, 1, device, uninitialized);
            }
        });
    }
    check_error(ErrorCode::out_of_memory, "summed_area_table: ", [&] { summed_area_table(image, table); });
    ballast.clear();
    summed_area_table(image, table);
    device.sync();
    CHECK(samples_of(image_of<uint8_t>({1, 2}, device)) == std::vector<uint8_t>{1, 2});
}

TEST_CASE("a host pipeline that finds no memory throws, and works again afterwards", "[address-space]") {
    // One row of sums is more than the 64 MiB that malloc may have in reserve for a thread.
    Image<uint8_t> image(10'000'000, 16);
    Image<uint64_t> table(10'000'001, 17);
    REQUIRE(mixed_calls(Device(), 0));
    image(0, 0) = 7;

    rlimit before{};
    getrlimit(RLIMIT_AS, &before);
    const rlimit tight{static_cast<rlim_t>(mapped_bytes()) + mebibyte, before.rlim_max};
    REQUIRE(setrlimit(RLIMIT_AS, &tight) == 0);
    check_error(ErrorCode::out_of_memory, "summed_area_table: ", [&] { summed_area_table(image, table); });
    setrlimit(RLIMIT_AS, &before);

    const Box corner{0, 0, 100, 16};
    CHECK(summed_area_table(image.region(corner))(100, 16) == 7);
}

TEST_CASE("100,000 mixed calls leave memory flat", "[.soak]") {
    keep_one_malloc_arena();
    const Device device = open_or_skip();
    // The sizes repeat after 57 x 13 rounds.
    constexpr int period = 741;
    int wrong = 0, round = 0;
    const auto run_until = [&](int end) {
        for (; round < end; ++round) {
            wrong += mixed_calls(device, round) ? 0 : 1;
        }
        device.release_cached_memory();
        set_host_threads(0);  // ends the pool's threads, and so empties their caches of freed blocks
    };
    run_until(period);
    const long heap = heap_bytes(), mapped = mapped_bytes();
    run_until(period + 10'000);
    CHECK(wrong == 0);
    CHECK(device.counters().bytes_held == 0);
    // The smallest leak in any one call would come to 320,000 bytes.
    CHECK(heap_bytes() - heap < 100'000);
    CHECK(mapped_bytes() - mapped < static_cast<long>(mebibyte));
}
